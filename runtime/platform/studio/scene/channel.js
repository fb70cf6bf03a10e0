// Remote procedure calls over a MessagePort, in both directions.

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

export class Channel {
    #port;
    #methods;
    /** @type {Map<unknown, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
    #waiting = new Map();
    #lastId = 0;
    /** @type {?Error} */
    #closed = null;

    /**
     * @param {MessagePort} port
     * @param {Record<string, (argument: any) => unknown>} methods What the other end may call.
     */
    constructor(port, methods) {
        this.#port = port;
        this.#methods = new Map(Object.entries(methods));
        port.onmessage = ({ data }) => (data?.method ? this.#answer(data) : this.#settle(data));
    }

    /**
     * @param {string} method
     * @param {unknown} [argument]
     * @returns {Promise<any>}
     */
    call(method, argument) {
        return new Promise((resolve, reject) => {
            if (this.#closed) throw this.#closed;
            this.#waiting.set(++this.#lastId, { resolve, reject });
            this.#port.postMessage({ id: this.#lastId, method, argument });
        });
    }

    /**
     * A call that gets no answer.
     * @param {string} method
     * @param {unknown} [argument]
     */
    tell(method, argument) {
        this.#port.postMessage({ method, argument });
    }

    /** @param {Error} reason What the calls that are waiting, and all later ones, reject with. */
    close(reason) {
        this.#closed = reason;
        this.#port.onmessage = null;
        this.#port.close();
        for (const { reject } of this.#waiting.values()) reject(reason);
        this.#waiting.clear();
    }

    /** @param {{id?: number, method: string, argument: unknown}} message */
    async #answer({ id, method, argument }) {
        try {
            const value = await this.#methods.get(method)?.(argument);
            if (id) this.#port.postMessage({ id, value });
        } catch (error) {
            if (id) this.#port.postMessage({ id, error: messageOf(error) });
        }
    }

    /** @param {any} message */
    #settle(message) {
        const call = this.#waiting.get(message?.id);
        this.#waiting.delete(message?.id);
        if (typeof message?.error === 'string') call?.reject(new Error(message.error));
        else call?.resolve(message.value);
    }
}
