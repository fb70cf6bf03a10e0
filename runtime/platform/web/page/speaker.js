// Plays what platform/web/speaker.c mixes, as buffers laid end to end. A worklet would need HTTPS.

/** In seconds. Enough is queued to outlast two frames, so a slow machine hears late rather than in pieces. */
const LEAST_QUEUE = 0.08;
const MOST_QUEUE = 0.6;
const LEAST_BUFFER = 0.02;
const RESTART_DELAY = 0.02;
const REOPEN_DELAY = 1;
const PAUSE_DECAY = 0.99;
const FULL_SCALE = 32768;
const MIX_RATE = 48000;

export class Speaker {
    /** Called when `isSilent` may have changed. */
    onChange = () => {};

    /** @type {AudioContext | undefined} */
    #context;
    /** @type {GainNode | undefined} */
    #volume;
    #muted = false;
    #wasSilent = true;
    #queuedUntil = 0;
    #askedAt = 0;
    #longestPause = 0;

    /** Browsers allow sound only after a gesture, and may take it back, so every gesture wakes it. */
    constructor() {
        for (const start of ['pointerdown', 'keydown']) {
            addEventListener(start, () => (this.#wasSilent = this.isSilent), { capture: true });
        }
        for (const gesture of ['pointerdown', 'pointerup', 'keydown', 'click']) {
            addEventListener(gesture, () => this.wake(), { capture: true });
        }
    }

    get muted() {
        return this.#muted;
    }

    set muted(muted) {
        this.#muted = muted;
        if (this.#volume) this.#volume.gain.value = muted ? 0 : 1;
        this.onChange();
    }

    /** Muted, or not yet allowed by the browser. */
    get isSilent() {
        return this.#muted || this.#context?.state !== 'running';
    }

    /** Goes by what was shown when the gesture began, since the gesture itself ends the browser's silence. */
    toggle() {
        this.muted = !this.#wasSilent;
        this.#wasSilent = this.muted;
    }

    #open() {
        // At any other rate each buffer would be resampled alone, and click where it meets the next.
        const context = new AudioContext({ sampleRate: MIX_RATE });
        this.#volume = new GainNode(context, { gain: this.#muted ? 0 : 1 });
        this.#volume.connect(context.destination);
        this.#queuedUntil = this.#askedAt = 0;
        // A context whose device is lost reports an error, or is suspended. A new one takes the default device.
        context.addEventListener('error', () => context.close().catch(() => {}));
        context.onstatechange = () => {
            this.onChange();
            if (context.state !== 'running') setTimeout(() => this.wake(), REOPEN_DELAY * 1000);
        };
        return context;
    }

    /** Without a gesture, this starts the sound only where the browser allows autoplay. */
    wake() {
        if (!globalThis.AudioContext) return;
        if (!this.#context || this.#context.state === 'closed') this.#context = this.#open();
        // With no sound device this fails, and the world plays in silence.
        if (this.#context.state !== 'running') this.#context.resume().catch(() => {});
    }

    /** A track of all that is played, which lasts until it is stopped; none while nothing can be heard. */
    capture() {
        if (!this.#context || this.isSilent) return undefined;
        const tap = this.#context.createMediaStreamDestination();
        this.#volume?.connect(tap);
        return tap.stream.getAudioTracks()[0];
    }

    /**
     * @param {number} rate samples a second
     * @returns {number} how many samples to mix now, or -1 while nothing can be heard
     */
    wanted(rate) {
        if (!this.#context || this.isSilent) return -1;
        const now = this.#context.currentTime;
        const pause = now - this.#askedAt;
        this.#askedAt = now;
        if (pause < MOST_QUEUE) this.#longestPause = Math.max(pause, this.#longestPause * PAUSE_DECAY);
        if (this.#queuedUntil <= now) this.#queuedUntil = Math.ceil((now + RESTART_DELAY) * rate) / rate;
        const lacking = now + Math.min(Math.max(2 * this.#longestPause, LEAST_QUEUE), MOST_QUEUE) - this.#queuedUntil;
        return lacking < LEAST_BUFFER ? 0 : Math.round(lacking * rate);
    }

    /**
     * @param {Int16Array} samples left and right in turn; borrowed
     * @param {number} rate
     */
    play(samples, rate) {
        if (!this.#context || !this.#volume) return;
        const length = samples.length / 2;
        if (samples.some(Boolean)) {
            const buffer = this.#context.createBuffer(2, length, rate);
            for (const ear of [0, 1]) {
                const levels = buffer.getChannelData(ear);
                for (let i = 0; i < length; i++) levels[i] = samples[2 * i + ear] / FULL_SCALE;
            }
            const source = new AudioBufferSourceNode(this.#context, { buffer });
            source.connect(this.#volume);
            source.start(this.#queuedUntil);
        }
        this.#queuedUntil += length / rate;
    }
}
