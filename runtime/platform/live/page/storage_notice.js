// Says that a piece's changes are not being saved, at the top of its page, until that is over or the user dismisses it.

/**
 * @param {HTMLElement} parent
 * @returns {import('./storage.js').TroubleListener}
 */
export function storageNotice(parent) {
    const notice = document.createElement('div');
    const text = document.createElement('span');
    const dismiss = document.createElement('button');
    notice.id = 'storage-notice';
    notice.setAttribute('role', 'alert');
    notice.style.cssText = `position: fixed; z-index: 100; top: 8px; left: 8px; right: 8px; width: fit-content; margin: auto;
        display: flex; gap: 12px; align-items: center; padding: 6px 6px 6px 12px; border-radius: 8px;
        background: #fff3c4; color: #3d2e00; font: 14px/1.3 system-ui, sans-serif; box-shadow: 0 2px 8px #0006`;
    dismiss.textContent = 'OK';
    dismiss.style.cssText = `flex: none; min-width: 44px; min-height: 32px; border: 0; border-radius: 6px;
        background: #3d2e00; color: #fff3c4; font: inherit; cursor: pointer`;
    dismiss.onclick = () => notice.remove();
    notice.append(text, dismiss);
    return (message) => {
        text.textContent = message;
        if (message) parent.append(notice);
        else notice.remove();
    };
}
