// Pictures and films of the canvas.

/** In order of preference. An MP4 plays in more places. */
const FILM_TYPES = ['video/mp4;codecs=avc1,mp4a.40.2', 'video/webm;codecs=vp8,opus'];
const SILENT_FILM_TYPES = ['video/mp4;codecs=avc1', 'video/webm;codecs=vp8'];
const FRAME_RATE = 30;
const BITS_A_SECOND = 8e6;

/**
 * @param {HTMLCanvasElement} canvas It must have been drawn on in this task, since WebGL does not keep its picture.
 * @returns {Promise<Blob>}
 */
export function takePicture(canvas) {
    return new Promise((resolve, reject) =>
        canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('The browser could not make the picture.')))),
    );
}

/**
 * Records in real time, until the signal.
 * @param {HTMLCanvasElement} canvas
 * @param {MediaStreamTrack | undefined} sound
 * @param {() => void} redraw Asks for a drawing. A canvas that stays the same gives no frames.
 * @param {number} seconds
 * @param {AbortSignal} signal Ends it early.
 * @returns {Promise<Blob>}
 */
export function recordFilm(canvas, sound, redraw, seconds, signal) {
    const mimeType = (sound ? FILM_TYPES : SILENT_FILM_TYPES).find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
    if (!mimeType) throw new Error('This browser cannot record films.');
    const stream = canvas.captureStream(FRAME_RATE);
    if (sound) stream.addTrack(sound);
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_A_SECOND });
    const drawing = setInterval(redraw, 1000 / FRAME_RATE);
    /** @type {Blob[]} */
    const parts = [];
    let timer = 0;
    return new Promise((resolve, reject) => {
        // A slow machine may take a while to start its encoder, and that is no part of the film.
        recorder.onstart = () => (timer = setTimeout(() => recorder.stop(), seconds * 1000));
        recorder.ondataavailable = ({ data }) => parts.push(data);
        recorder.onstop = () => {
            clearInterval(drawing);
            clearTimeout(timer);
            for (const track of stream.getTracks()) track.stop();
            const film = new Blob(parts, { type: mimeType });
            if (film.size) resolve(film);
            else reject(new Error('Nothing was recorded. Keep the scene in view while it is filmed.'));
        };
        signal.addEventListener('abort', () => recorder.stop());
        recorder.start();
    });
}
