// Writes the manual as a static site, with the studio in it. A link that leads nowhere is an error.
//   usage: node packaging/site/write.js FOLDER TROUPE STUDIO
import fs from "node:fs";
import path from "node:path";
import MarkdownIt from "markdown-it";
import { scriptFor, studioFragment } from "./snippets.js";

const [folder, troupe, studio] = process.argv.slice(2).map((argument) => path.resolve(argument));
const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;

const NAVIGATION = {
  Troupe: "index.html",
  Contents: "index.html#documentation",
  Reference: "docs/reference.html",
  Studio: "studio/index.html",
};
/** Each of their snippets builds on those before it. */
const TUTORIALS = ["docs/tutorial.md", "docs/explaining/narrated-film.md", "docs/explaining/live-lesson.md"];
const FEWEST_SECTIONS_LISTED = 4;

const placeOf = (source) => (source === "README.md" ? "index.html" : source.replace(/\.md$/, ".html"));
const linkFrom = (page, place) => path.relative(path.dirname(page.source), place);

function put(place, bytes) {
  fs.mkdirSync(path.dirname(path.join(folder, place)), { recursive: true });
  fs.writeFileSync(path.join(folder, place), bytes);
}

/** Gives each heading the id that GitHub would, so that the same links work in both places. */
function readPage(source) {
  const tokens = markdown.parse(fs.readFileSync(source, "utf8"), {});
  const headings = [];
  for (const [i, token] of tokens.entries()) {
    if (token.type !== "heading_open") continue;
    const text = tokens[i + 1].children.map((child) => child.content).join("");
    const slug = text.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");
    const repeats = headings.filter((heading) => heading.slug === slug).length;
    token.meta = { tag: token.tag, text, slug, id: repeats ? `${slug}-${repeats}` : slug };
    token.attrSet("id", token.meta.id);
    headings.push(token.meta);
  }
  return { source, tokens, headings };
}

/** Where a link leads within the site. Examples open in the studio, and other files are copied. */
function resolveLink(page, link, pages) {
  if (/^[a-z]+:/.test(link)) return link;
  const [file, id] = decodeURI(link).split("#");
  const source = file ? path.join(path.dirname(page.source), file) : page.source;
  const target = pages.get(source);
  const exists = target ? !id || target.headings.some((heading) => heading.id === id) : fs.existsSync(source);
  if (!exists) throw new Error(`${page.source} links to ${link}, which is not there`);
  if (target) return linkFrom(page, placeOf(source)) + (id ? `#${id}` : "");
  const example = source.match(/^(?:examples|scenes)\/(\w+)\.tcl$/)?.[1];
  if (example) return `${linkFrom(page, NAVIGATION.Studio)}#example=${example}`;
  const place = /\.(png|jpg|gif|svg|txt)$/.test(source) ? source : `${source}.txt`;
  put(place, fs.readFileSync(source));
  return linkFrom(page, place);
}

function resolveLinks(page, pages) {
  for (const token of page.tokens.flatMap((block) => block.children ?? [])) {
    const attribute = { link_open: "href", image: "src" }[token.type];
    if (attribute) token.attrSet(attribute, resolveLink(page, token.attrGet(attribute), pages));
  }
}

/** Gives how many snippets there are, and how many of them open in the studio. */
function linkSnippets(page) {
  const earlier = [];
  const counts = { all: 0, linked: 0 };
  let name = "";
  for (const token of page.tokens) {
    if (token.type === "heading_open") name = token.meta.tag === "h3" ? token.meta.text.replace(/^((on )?\S+).*/, "$1") : token.meta.text;
    if (token.type !== "fence" || token.info !== "tcl") continue;
    const script = scriptFor(troupe, token.content, earlier, TUTORIALS.includes(page.source));
    counts.all++;
    if (!script) continue;
    counts.linked++;
    token.meta = { link: `${linkFrom(page, NAVIGATION.Studio)}#${studioFragment(name, script)}` };
    if (page.source !== "docs/reference.md") earlier.push(token.content);
  }
  return counts;
}

// Blocks that scroll sideways can be reached by the keyboard.
markdown.renderer.rules.table_open = () => '<div class="wide" tabindex="0"><table>\n';
markdown.renderer.rules.table_close = () => "</table></div>\n";
markdown.renderer.rules.fence = (tokens, i) => {
  const { content, meta } = tokens[i];
  const link = meta ? `<p class="try"><a href="${escapeHtml(meta.link)}" target="_blank">Open in the studio</a></p>\n` : "";
  return `<pre tabindex="0"><code>${escapeHtml(content)}</code></pre>\n${link}`;
};

function contentsOf(page) {
  const sections = page.headings.filter((heading) => heading.tag === "h2");
  if (sections.length < FEWEST_SECTIONS_LISTED) return "";
  const items = sections.map(({ id, text }) => `<li><a href="#${escapeHtml(id)}">${escapeHtml(text)}</a></li>`);
  return `<details><summary>On this page</summary><ul>${items.join("")}</ul></details>\n`;
}

function render(page) {
  const links = Object.entries(NAVIGATION).map(([label, place]) => `<a href="${linkFrom(page, place)}">${label}</a>`);
  const body = markdown.renderer.render(page.tokens, markdown.options, {});
  const title = page.headings[0].text;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title === "Troupe" ? title : `${title} · Troupe`)}</title>
<link rel="icon" href="${linkFrom(page, "studio/icon.svg")}">
<link rel="stylesheet" href="${linkFrom(page, "manual.css")}">
<nav>${links.join("\n")}</nav>
<main>
${body.replace("</h1>\n", (end) => end + contentsOf(page))}</main>
</html>
`;
}

const guides = fs.readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));
const sources = ["README.md", "CHANGELOG.md", ...guides.map((name) => `docs/${name}`)];
const pages = new Map(sources.map((source) => [source, readPage(source)]));

fs.rmSync(folder, { recursive: true, force: true });
fs.cpSync(studio, path.join(folder, "studio"), { recursive: true });
put("manual.css", fs.readFileSync("packaging/site/manual.css"));
for (const page of pages.values()) resolveLinks(page, pages);
const counts = [...pages.values()].map(linkSnippets);
for (const page of pages.values()) put(placeOf(page.source), render(page));

const total = (key) => counts.reduce((sum, count) => sum + count[key], 0);
console.log(`${folder} has ${pages.size} pages; ${total("linked")} of their ${total("all")} snippets open in the studio.`);
