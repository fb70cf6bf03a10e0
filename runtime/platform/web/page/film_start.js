// Not a module, since a page opened as a file can load none, and must still say why it does not play.
{
    /** @param {string} text */
    const complain = (text) => {
        document.getElementById('message')?.replaceChildren(text);
        document.getElementById('progress')?.remove();
    };
    // Safari before 16, which also lacks container queries, runs WebAssembly only under the page's 'unsafe-eval'.
    // Every other browser gets a second policy, which takes all the rest of that away.
    if (!navigator.vendor.startsWith('Apple') || CSS.supports('container-type', 'size')) {
        const policy = { httpEquiv: 'Content-Security-Policy', content: "script-src 'self' 'wasm-unsafe-eval'" };
        document.head.append(Object.assign(document.createElement('meta'), policy));
    }
    if (location.protocol === 'file:') {
        complain(
            'Browsers play this film only from a web server. Put its folder on one, or run ' +
                '“python3 -m http.server --bind 127.0.0.1” in the folder and open the address that it prints.',
        );
    } else {
        import('./film.js').catch((error) => complain(`The player could not be loaded: ${error.message}`));
    }
}
