// The player of an exported film: its clock and its controls.
import { steerCamera } from './film_camera.js';
import { openPlayer } from './film_player.js';
import { Speaker } from './speaker.js';

/** @typedef {import('./film_player.js').Player} Player */

const SKIP_SECONDS = 5;
const REPEATING_KEYS = ['j', 'l'];
const SEEK_KEYS = new Map([['ArrowLeft', -1], ['ArrowDown', -1], ['ArrowRight', 1], ['ArrowUp', 1]]);

/** After a longer wait for a frame, as in a hidden tab, the film goes on from where it was. */
const LONGEST_FRAME = 0.5;

/** In CSS pixels. With this much room under the picture, captions go there. */
const CAPTION_ROOM = 72;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const seekBar = /** @type {HTMLInputElement} */ (element('seek'));
const query = new URLSearchParams(location.search);
const speaker = new Speaker();

/** @param {number} seconds */
function spell(seconds) {
    const whole = Math.floor(seconds + 1e-6);
    return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/**
 * Only if it differs, so that a screen reader hears of no false change.
 * @param {string} id
 * @param {string} name
 * @param {string | number | boolean} value
 */
function setAttribute(id, name, value) {
    if (element(id).getAttribute(name) !== String(value)) element(id).setAttribute(name, String(value));
}

/** @param {string} id @param {string} text */
function setText(id, text) {
    if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {Error} error */
function complain(error) {
    element('message').textContent = error.message;
    element('progress').hidden = element('picture').hidden = element('return').hidden = element('caption').hidden = true;
    element('notice').hidden = false;
    element('controls').toggleAttribute('disabled', true);
}

class Playback {
    time = 0;
    loops = query.has('loop');
    isPlaying = !query.has('paused') && !matchMedia('(prefers-reduced-motion: reduce)').matches;
    isHeld = false;
    #hasJumped = true;

    /** @param {number} seconds */
    constructor(seconds) {
        this.seconds = seconds;
        this.seek(Number(query.get('time')) || 0);
    }

    /** @param {number} time */
    seek(time) {
        this.time = Math.min(Math.max(time, 0), this.seconds);
        this.#hasJumped = true;
    }

    toggle() {
        this.isPlaying = !this.isPlaying;
        if (this.isPlaying && this.time === this.seconds) this.seek(0);
    }

    /**
     * True if time has flowed on from the frame before.
     * @param {number} seconds
     */
    advance(seconds) {
        const runs = this.isPlaying && !this.isHeld;
        if (runs && !this.#hasJumped && this.time === this.seconds) {
            if (this.loops) this.seek(0);
            else this.isPlaying = false;
        }
        const flows = runs && !this.#hasJumped;
        if (flows) this.time = Math.min(this.time + seconds, this.seconds);
        this.#hasJumped = false;
        return flows;
    }
}

/**
 * @param {Playback} playback
 * @param {Player} player
 */
function showState(playback, player) {
    const [now, length] = [playback.time, playback.seconds].map(spell);
    setText('time', `${now} / ${length}`);
    setText('caption', player.caption());
    element('screen').classList.toggle('filled', player.fitsAnyShape());
    seekBar.valueAsNumber = playback.time;
    element('play').classList.toggle('playing', playback.isPlaying);
    element('return').hidden = !player.isFree();
    setAttribute('seek', 'aria-valuetext', `${now} of ${length}`);
    setAttribute('play', 'aria-label', playback.isPlaying ? 'Pause' : 'Play');
    setAttribute('loop', 'aria-pressed', playback.loops);
    setAttribute('mute', 'aria-pressed', speaker.isSilent);
    setAttribute('mute', 'title', speaker.isSilent ? 'Turn the sound on' : 'Mute');
    setAttribute('full', 'aria-pressed', Boolean(document.fullscreenElement));
    setAttribute('help', 'aria-expanded', !element('keys').hidden);
}

/** A caption that is drawn in the picture is still in the page, for screen readers. @param {Player} player */
function placeCaptions(player) {
    const place = () => {
        const hasRoom = element('screen').clientHeight - element('picture').clientHeight >= CAPTION_ROOM;
        element('caption').classList.toggle('unseen', !hasRoom);
        player.drawCaptions(!hasRoom);
    };
    place();
    const observer = new ResizeObserver(place);
    for (const id of ['screen', 'picture']) observer.observe(element(id));
}

function toggleFullScreen() {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
    change?.catch(() => {});
}

/** @param {Playback} playback */
function wireSeekBar(playback) {
    seekBar.max = String(playback.seconds);
    seekBar.addEventListener('input', () => playback.seek(seekBar.valueAsNumber));
    seekBar.addEventListener('pointerdown', () => (playback.isHeld = true));
    for (const type of ['pointerup', 'pointercancel', 'blur']) addEventListener(type, () => (playback.isHeld = false));
    seekBar.addEventListener('keydown', (event) => {
        const step = SEEK_KEYS.get(event.key);
        if (!step || event.altKey) return;
        event.preventDefault();
        playback.seek(playback.time + step);
    });
}

/**
 * @param {Playback} playback
 * @param {Player} player
 */
function wireControls(playback, player) {
    const buttons = {
        play: () => playback.toggle(),
        loop: () => (playback.loops = !playback.loops),
        mute: () => speaker.toggle(),
        help: () => (element('keys').hidden = !element('keys').hidden),
        full: toggleFullScreen,
        return() {
            player.returnToScript();
            element('picture').focus();
        },
    };
    /** @type {[string, () => unknown][]} */
    const shortcuts = [
        [' ', buttons.play],
        ['j', () => playback.seek(playback.time - SKIP_SECONDS)],
        ['l', () => playback.seek(playback.time + SKIP_SECONDS)],
        ['c', buttons.return],
        ['m', buttons.mute],
        ['f', buttons.full],
        ['escape', () => (element('keys').hidden = true)],
    ];
    const keys = new Map(shortcuts);
    for (const [id, act] of Object.entries(buttons)) element(id).addEventListener('click', act);
    addEventListener('keydown', (event) => {
        const act = keys.get(event.key.toLowerCase());
        if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        if (!event.repeat || REPEATING_KEYS.includes(event.key.toLowerCase())) act();
    });
    // Space pauses whatever has the focus, and Enter presses buttons. Firefox would press one as Space is released.
    addEventListener('keyup', (event) => event.key === ' ' && event.preventDefault());
    wireSeekBar(playback);
    element('full').hidden = !document.fullscreenEnabled;
    element('controls').removeAttribute('disabled');
}

/** @param {Player} player */
function play(player) {
    const playback = new Playback(player.seconds);
    document.title = player.title;
    element('picture').setAttribute('aria-label', player.title);
    element('screen').style.setProperty('--aspect', String(player.aspect));
    element('picture').hidden = false;
    placeCaptions(player);
    player.frame(playback.time, false);
    element('notice').hidden = true;
    wireControls(playback, player);
    speaker.wake();
    const steer = steerCamera(element('picture'), player);
    /** @type {number | undefined} */
    let last;
    /** @param {number} now */
    const onFrame = (now) => {
        const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
        last = now;
        try {
            steer(seconds);
            const flows = playback.advance(seconds);
            player.frame(playback.time, flows);
            showState(playback, player);
            requestAnimationFrame(onFrame);
        } catch (error) {
            complain(/** @type {Error} */ (error));
        }
    };
    requestAnimationFrame(onFrame);
}

/** @param {number} share */
const onProgress = (share) => setAttribute('progress', 'value', share);
openPlayer({ selector: '#picture', quality: query.get('quality') ?? 'auto', speaker, onProgress })
    .then(play)
    .catch(complain);
