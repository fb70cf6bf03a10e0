// Makes a WebAssembly module interruptible by fuel metering, as Wasmtime does. Tcl looks at the clock only between
// commands, and nothing outside can interrupt the thread, so one long command would otherwise hold up the whole tab.
//
// Each turn of each loop takes one from a counter. At zero it calls the import troupe.refuel, which gives the next
// count or throws. The binary format is at https://webassembly.github.io/spec/core/binary/.

const [CUSTOM, TYPE, IMPORT, MEMORY, GLOBAL, EXPORT, START, ELEMENT, CODE] = [0, 1, 2, 5, 6, 7, 8, 9, 10];
const [LOOP, IF, END, CALL, GLOBAL_GET, GLOBAL_SET] = [0x03, 0x04, 0x0b, 0x10, 0x23, 0x24];
const [I32_CONST, I32_EQZ, I32_SUB, REF_FUNC] = [0x41, 0x45, 0x6b, 0xd2];
const [I32, FUNCTION_TYPE, NO_RESULT, PAGE_BYTES] = [0x7f, 0x60, 0x40, 65536];

/** How many LEB128 numbers follow each opcode; -1 where `skipOperands` has to work it out, or knows none. */
const NUMBERS = new Int8Array(256).fill(-1);
for (const [first, last, count] of [
    [0x00, 0x01, 0], [0x02, 0x04, 1], [0x05, 0x05, 0], [0x06, 0x09, 1], [0x0b, 0x0b, 0], [0x0c, 0x0d, 1], [0x0f, 0x0f, 0],
    [0x10, 0x10, 1], [0x11, 0x11, 2], [0x18, 0x18, 1], [0x19, 0x1b, 0], [0x20, 0x26, 1], [0x28, 0x3e, 2], [0x3f, 0x42, 1],
    [0x45, 0xc4, 0], [0xd0, 0xd0, 1], [0xd1, 0xd1, 0], [0xd2, 0xd2, 1],
]) NUMBERS.fill(count, first, last + 1);
/** The same for the opcodes after the prefix 0xfc. */
const PREFIXED_NUMBERS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

/** @param {number} value */
function leb128(value) {
    const bytes = [];
    for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
    return [...bytes, value];
}

/** @param {string} text In ASCII. */
const nameBytes = (text) => [text.length, ...new TextEncoder().encode(text)];

/** Copies a module's bytes, but for the changes that are made on the way. */
class Rewriter {
    at = 0;
    /** How far the input has been copied or replaced. */
    copied = 0;
    size = 0;

    /** @param {Uint8Array} input */
    constructor(input) {
        this.input = input;
        this.output = new Uint8Array(input.length);
    }

    byte() {
        if (this.at >= this.input.length) throw new Error('The player is cut short.');
        return this.input[this.at++];
    }

    number() {
        for (let value = 0, scale = 1; ; scale *= 128) {
            const byte = this.byte();
            value += (byte & 127) * scale;
            if (byte < 128) return value;
        }
    }

    /** @param {number} count */
    skipNumbers(count) {
        while (count > 0) count -= this.byte() < 128 ? 1 : 0;
    }

    skipName() {
        const length = this.number();
        this.at += length;
    }

    /** @param {ArrayLike<number>} bytes */
    append(bytes) {
        if (this.size + bytes.length > this.output.length) {
            const larger = new Uint8Array(Math.ceil(1.25 * (this.size + bytes.length)));
            larger.set(this.output);
            this.output = larger;
        }
        this.output.set(bytes, this.size);
        this.size += bytes.length;
    }

    /**
     * Puts the bytes in place of what has been read since `from`.
     * @param {number} from
     * @param {number[]} bytes
     */
    replace(from, bytes) {
        this.append(this.input.subarray(this.copied, from));
        this.append(bytes);
        this.copied = this.at;
    }

    /** @param {number[]} bytes */
    insert(bytes) {
        this.replace(this.at, bytes);
    }

    /**
     * Gives the number as it was.
     * @param {(value: number) => number} change
     */
    changeNumber(change) {
        const from = this.at;
        const value = this.number();
        if (change(value) !== value) this.replace(from, leb128(change(value)));
        return value;
    }

    /**
     * For a section or a function's body, which starts with its size. That is written in five bytes, to be filled in last.
     * @param {(end: number) => void} rewrite
     */
    sized(rewrite) {
        const from = this.at;
        const end = this.number() + this.at;
        this.replace(from, [128, 128, 128, 128, 0]);
        const start = this.size;
        rewrite(end);
        this.at = end;
        this.insert([]);
        for (let i = 0; i < 5; i++) this.output[start - 5 + i] |= ((this.size - start) >>> (7 * i)) & 127;
    }

    /**
     * Adds an entry at the end of a section, and gives the number of entries that it had.
     * @param {number} end
     * @param {number[]} entry
     */
    addEntry(end, entry) {
        const count = this.changeNumber((value) => value + 1);
        this.at = end;
        this.insert(entry);
        return count;
    }

    /** @param {number} opcode */
    skipOperands(opcode) {
        if (NUMBERS[opcode] >= 0) this.skipNumbers(NUMBERS[opcode]);
        else if (opcode === 0x0e) this.skipNumbers(this.number() + 1); // br_table
        else if (opcode === 0x1c) this.skipNumbers(this.number()); // select, with its types
        else if (opcode === 0x43 || opcode === 0x44) this.at += opcode === 0x43 ? 4 : 8; // f32.const, f64.const
        else if (opcode === 0xfc) this.skipNumbers(PREFIXED_NUMBERS[this.number()]);
        else if (opcode === 0xfd) this.skipVectorOperands(this.number());
        else throw new Error(`The player has an instruction that the studio does not know (${opcode}).`);
    }

    /** @param {number} opcode What follows the prefix 0xfd. */
    skipVectorOperands(opcode) {
        if (opcode <= 11 || (opcode >= 84 && opcode <= 93)) this.skipNumbers(2); // a place in memory
        if (opcode === 12 || opcode === 13) this.at += 16; // a constant or a shuffle
        if ((opcode >= 21 && opcode <= 34) || (opcode >= 84 && opcode <= 91)) this.at++; // a lane
    }
}

class Meter extends Rewriter {
    /** The indexes of what is added: the type of `refuel`, that function, and the counter. */
    type = 0;
    refuel = 0;
    fuel = 0;

    /** The new import comes before all the module's own functions. */
    renumberFunction() {
        this.changeNumber((index) => (index < this.refuel ? index : index + 1));
    }

    addImport() {
        for (let count = this.changeNumber((value) => value + 1); count > 0; count--) {
            this.skipName();
            this.skipName();
            const kind = this.byte();
            if (kind === 1 || kind === 2) throw new Error('The player imports its table or its memory.');
            if (kind === 0) this.refuel++;
            if (kind === 3) this.fuel++;
            this.skipNumbers(kind === 0 ? 1 : 2);
        }
        this.insert([...nameBytes('troupe'), ...nameBytes('refuel'), 0, ...leb128(this.type)]);
    }

    /** @param {number} bytes */
    limitMemory(bytes) {
        this.number();
        const from = this.at;
        const hasMaximum = this.byte() & 1;
        const initial = this.number();
        this.skipNumbers(hasMaximum);
        this.replace(from, [1, ...leb128(initial), ...leb128(bytes / PAGE_BYTES)]);
    }

    renumberExports() {
        for (let count = this.number(); count > 0; count--) {
            this.skipName();
            if (this.byte() === 0) this.renumberFunction();
            else this.number();
        }
    }

    renumberElements() {
        for (let count = this.number(); count > 0; count--) {
            if (this.number() !== 0) throw new Error('The player has a kind of table that the studio does not know.');
            for (let opcode; (opcode = this.byte()) !== END; ) this.skipOperands(opcode);
            for (let functions = this.number(); functions > 0; functions--) this.renumberFunction();
        }
    }

    meterCode() {
        const [get, set] = [GLOBAL_GET, GLOBAL_SET].map((opcode) => [opcode, ...leb128(this.fuel)]);
        const refuelIfEmpty = [...get, I32_EQZ, IF, NO_RESULT, CALL, ...leb128(this.refuel), ...set, END];
        const check = [...refuelIfEmpty, ...get, I32_CONST, 1, I32_SUB, ...set];
        /** @param {number} end */
        const meterBody = (end) => {
            this.skipNumbers(2 * this.number()); // its locals
            while (this.at < end) {
                const opcode = this.byte();
                if (opcode === CALL || opcode === REF_FUNC) this.renumberFunction();
                else this.skipOperands(opcode);
                if (opcode === LOOP) this.insert(check);
            }
        };
        for (let count = this.number(); count > 0; count--) this.sized(meterBody);
    }
}

/**
 * @param {Uint8Array} module As Emscripten links one: with imports, and with globals and a memory of its own.
 * @param {number} mostMemory In bytes; a multiple of 64 KiB.
 */
export function makeInterruptible(module, mostMemory) {
    const meter = new Meter(module);
    /** @type {Record<number, (end: number) => unknown>} */
    const sections = {
        [TYPE]: (end) => (meter.type = meter.addEntry(end, [FUNCTION_TYPE, 0, 1, I32])),
        [IMPORT]: () => meter.addImport(),
        [MEMORY]: () => meter.limitMemory(mostMemory),
        [GLOBAL]: (end) => (meter.fuel += meter.addEntry(end, [I32, 1, I32_CONST, 0, END])),
        [EXPORT]: () => meter.renumberExports(),
        [START]: () => meter.renumberFunction(),
        [ELEMENT]: () => meter.renumberElements(),
        [CODE]: () => meter.meterCode(),
    };
    for (meter.at = 8; meter.at < module.length; ) {
        const from = meter.at;
        const id = meter.byte();
        if (id === CUSTOM) {
            meter.skipName(); // the whole of it: names and debugging data would no longer fit the code
            meter.replace(from, []);
        } else {
            meter.sized((end) => sections[id]?.(end));
        }
    }
    return meter.output.subarray(0, meter.size);
}
