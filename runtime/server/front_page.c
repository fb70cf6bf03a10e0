/* The page, style sheet, icon and script of a host that has no web viewer. */
#include "server/front_page.h"

static const char PAGE[] =
    "<!doctype html>\n"
    "<html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<title>A Troupe world</title>\n"
    "<link rel=stylesheet href=style.css><link rel=icon href=icon.svg><script type=module src=link.js></script>\n"
    "<main><img src=icon.svg alt='' width=48 height=48>\n"
    "<h1>A Troupe world</h1>\n"
    "<p>This world is open, but its host has no viewer for browsers.\n"
    "<h2>To come in from the desktop</h2>\n"
    "<p>Install Troupe, and give it the whole link that brought you here:\n"
    "<pre>troupe join '<span id=link>LINK</span>' --name YOURNAME</pre>\n"
    "<h2>If you are the host</h2>\n"
    "<p>Build the viewer in Troupe's source folder:\n"
    "<pre>make web</pre>\n"
    "<p>If Troupe is installed, run <code>make install</code> again. Then restart the host, and this same link will "
    "lead straight into the world.\n"
    "</main></html>\n";

static const char STYLE[] =
    "html { color-scheme: dark; background: #12161f; color: #c5cddb; font: 1rem/1.55 system-ui, sans-serif }\n"
    "body { display: grid; place-items: center; box-sizing: border-box; min-height: 100vh; margin: 0; padding: 1rem }\n"
    "main { max-width: 34rem; padding: clamp(1.25rem, 5vw, 2.5rem); border: 1px solid #303949; border-radius: 1rem;\n"
    "    background: #1b212d; box-shadow: 0 1rem 3rem #0006 }\n"
    "h1 { margin: .5rem 0 0; color: #fff; font-size: 1.8rem }\n"
    "h2 { margin: 1.75rem 0 0; color: #ffc266; font-size: 1.05rem }\n"
    "p, pre { margin: .5rem 0 0 }\n"
    "pre { padding: .75rem 1rem; border-radius: .5rem; background: #0d1017; color: #fff; white-space: pre-wrap;\n"
    "    overflow-wrap: anywhere; user-select: all }\n";

static const char ICON[] = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>"
                           "<path d='M16 1 29 8.5 16 16 3 8.5z' fill='#ffd699'/>"
                           "<path d='M3 8.5 16 16v15L3 23.5z' fill='#ffa53d'/>"
                           "<path d='M29 8.5 16 16v15l13-7.5z' fill='#e8663d'/></svg>\n";

/* Only the browser has the token. Its history keeps the link, so the link's keys are redeemed, and the command shows
 * their replacements. A quote in the link must not end the shell's word. */
static const char SCRIPT[] =
    "const link = new URL(location.href), fields = new URLSearchParams(link.hash.slice(1));\n"
    "const show = (text) => (document.getElementById('link').textContent = text.replaceAll(\"'\", '%27'));\n"
    "show(link.href);\n"
    "if (fields.has('admin') || fields.has('secret')) {\n"
    "    const socket = new WebSocket(new URL('socket', link).href.replace('http', 'ws'));\n"
    "    socket.onopen = () => socket.send(JSON.stringify({ ...Object.fromEntries(fields), type: 'redeem' }));\n"
    "    socket.onmessage = ({ data }) => {\n"
    "        const answer = JSON.parse(data);\n"
    "        socket.close();\n"
    "        for (const key of ['admin', 'secret']) answer[key] ? fields.set(key, answer[key]) : fields.delete(key);\n"
    "        show(Object.assign(link, { hash: String(fields) }).href);\n"
    "    };\n"
    "    addEventListener('pagehide', () => show('LINK'));\n"
    "}\n";

void tr_add_front_page(tr_site *site)
{
    tr_site_add(site, "index.html", PAGE, sizeof PAGE - 1);
    tr_site_add(site, "style.css", STYLE, sizeof STYLE - 1);
    tr_site_add(site, "icon.svg", ICON, sizeof ICON - 1);
    tr_site_add(site, "link.js", SCRIPT, sizeof SCRIPT - 1);
}
