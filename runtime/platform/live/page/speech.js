// Has the browser say a caption for which the page carries no sound.

/**
 * Says the text in place of what is being said; an empty one only stops that. Voices that would send the text to a
 * server are never used, so with no voice on the device for that language it says nothing.
 * @param {string} language a tag such as "en" or "pt-BR"
 * @param {string} text
 */
export function speak(language, text) {
    const synthesis = globalThis.speechSynthesis;
    if (synthesis?.speaking || synthesis?.pending) synthesis.cancel();
    if (!synthesis || !text) return;
    const voices = synthesis.getVoices().filter((voice) => voice.localService);
    const startingWith = (/** @type {string} */ tag) =>
        voices.find((voice) => `${voice.lang}-`.replaceAll('_', '-').toLowerCase().startsWith(`${tag.toLowerCase()}-`));
    const voice = startingWith(language) ?? startingWith(language.split('-')[0]);
    // Some voices read SSML.
    if (voice) synthesis.speak(Object.assign(new SpeechSynthesisUtterance(text.replaceAll('<', '< ')), { voice, lang: voice.lang }));
}

// Chromium starts to list its voices only once it is asked for them.
globalThis.speechSynthesis?.getVoices();
