// Starts the service worker, and offers a new version of the studio once that has been fetched whole.
import { byId, notify } from './dom.js';

/** @param {() => Promise<boolean>} mayLeave */
export async function workOffline(mayLeave) {
    const workers = navigator.serviceWorker;
    const registration = await workers?.register('service_worker.js').catch(() => null);
    if (!registration) return;
    let wantsReload = false;
    const update = async () => {
        if (!(await mayLeave())) return;
        wantsReload = true;
        if (registration.waiting) registration.waiting.postMessage('take over');
        else location.reload();
    };
    const offer = () => {
        if (!registration.waiting || !registration.active) return;
        notify('A new version of the studio is ready.', {
            key: 'update',
            stays: true,
            actions: { 'Use it now': update },
        });
    };
    const watch = () => registration.installing?.addEventListener('statechange', offer);
    registration.addEventListener('updatefound', watch);
    watch();
    offer();
    workers.addEventListener('controllerchange', () => wantsReload && location.reload());
    await workers.ready;
    byId('offline').hidden = false;
}
