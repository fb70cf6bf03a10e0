// Cooks pictures and sounds with the browser's decoders, in the layout that asset/cooked_write.c writes.

const MARK = new TextEncoder().encode('TRPC');
const RADIANCE_MARK = new TextEncoder().encode('TRPH');
const LAYOUT = 2;
/** Larger pictures, such as a phone's photographs, are scaled down to this. */
const LONGEST_SIDE = 4096;
const SOUND_RATE = 48000;
const LONGEST_SOUND_MINUTES = 20;

/** @param {string} path */
const isPicture = (path) => /\.(png|jpe?g|gif|bmp|webp|avif)$/i.test(path);
/** @param {string} path */
const isSound = (path) => /\.(wav|ogg|oga|opus|flac|mp3|m4a|aac)$/i.test(path);
/** @param {string} path */
export const canCook = (path) => isPicture(path) || isSound(path);
/** @param {Uint8Array} bytes */
export const isCooked = (bytes) => [MARK, RADIANCE_MARK].some((mark) => mark.every((byte, i) => bytes[i] === byte));

/**
 * The mark and the layout, 32-bit numbers, room for so many bytes of data, and then `zeros` empty lists.
 * @param {number[]} numbers
 * @param {number} size
 * @param {number} zeros
 */
function layOut(numbers, size, zeros) {
    const start = 8 + 4 * numbers.length;
    const bytes = new Uint8Array(start + size + 4 * zeros);
    bytes.set(MARK);
    new Uint32Array(bytes.buffer, 4, 1 + numbers.length).set([LAYOUT, ...numbers]);
    return { bytes, start };
}

/** @param {Uint8Array<ArrayBuffer>} file */
async function cookPicture(file) {
    const picture = await createImageBitmap(new Blob([file]), { colorSpaceConversion: 'none' });
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * scale)));
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!context) throw new Error('there is not enough memory');
    context.imageSmoothingQuality = 'high';
    context.drawImage(picture, 0, 0, width, height);
    picture.close();
    const { bytes, start } = layOut([1, width, height], 4 * width * height, 6);
    bytes.set(context.getImageData(0, 0, width, height).data, start);
    return bytes;
}

/** @param {Uint8Array<ArrayBuffer>} file */
async function cookSound(file) {
    const sound = await new OfflineAudioContext(1, 1, SOUND_RATE).decodeAudioData(file.slice().buffer);
    if (sound.duration > 60 * LONGEST_SOUND_MINUTES) throw new RangeError(`it is over ${LONGEST_SOUND_MINUTES} minutes long`);
    // As in the importer, more than two channels become one, of the same power.
    const channels = sound.numberOfChannels === 2 ? 2 : 1;
    const gain = 32768 * Math.sqrt(channels / sound.numberOfChannels);
    const { bytes, start } = layOut([0, 0, 0, 0, 1, SOUND_RATE, channels, sound.length], 2 * channels * sound.length, 2);
    const samples = new Int16Array(bytes.buffer, start, channels * sound.length);
    for (let channel = 0; channel < sound.numberOfChannels; channel++) {
        const levels = sound.getChannelData(channel);
        for (let i = 0, at = channel % channels; i < levels.length; i++, at += channels) {
            samples[at] = Math.max(-32768, Math.min(32767, samples[at] + Math.round(gain * levels[i])));
        }
    }
    return bytes;
}

/**
 * For a file that `canCook` accepts. It rejects with a message for the user.
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} file
 */
export async function cook(path, file) {
    try {
        return await (isPicture(path) ? cookPicture : cookSound)(file);
    } catch (cause) {
        const kind = isPicture(path) ? 'picture' : 'sound';
        const reason = cause instanceof RangeError ? cause.message : `it is damaged, or is not a ${kind} that this browser reads`;
        throw new Error(reason, { cause });
    }
}
