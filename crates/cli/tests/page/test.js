// Clicks through the page in Chromium, and has Graphviz read the tree. `.ci/page` runs it.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const { HCJS, CHROMIUM, OUT } = process.env;
const NAMES = ["</script>", '"a"->b', "<img src=x onerror=window.injected=true>", "\\u{1b}[2J\\u{202e}\\N&lt;"];
const explain = (...words) => execFileSync(HCJS, ["explain", ...words], { cwd: __dirname, maxBuffer: 1 << 28 });

/** Opens a script's page for `use`, and checks that it asks for nothing else and has no errors. */
async function withPage(name, use) {
  const file = path.join(OUT, `${name}.html`), url = pathToFileURL(file).href, errors = [], requests = [];
  explain(`${name}.js`, "--html", file);
  // Chromium's sandbox does not start as root. No host name resolves.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
  const browser = await puppeteer.launch({ executablePath: CHROMIUM, pipe: true, args });
  try {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => errors.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    await page.setViewport({ width: 1400, height: 800 });
    await page.goto(url);
    const frame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
    const click = async (selector, text = "") => {
      await frame();
      const index = (await texts(selector)).findIndex((it) => it.includes(text));
      assert(index >= 0, `no ${selector} has ${text}`);
      await (await page.$$(selector))[index].click();
      await frame();
    };
    await frame();
    await page.screenshot({ path: path.join(OUT, `${name}.png`) });
    await use({ page, frame, texts, click });
    assert.equal(await page.evaluate(() => window.injected ?? document.querySelector("img")), null);
    assert.deepEqual({ errors, requests }, { errors: [], requests: [url] });
  } finally {
    await browser.close();
  }
}

test("choosing a site lights up its shapes, and names stay text", () =>
  withPage("names", async ({ page, texts, click }) => {
    const lit = async () => (await texts("#tree .lit .label")).sort();
    await click("#findings .row", "load size");
    assert.deepEqual(await lit(), [...NAMES, "colour", "size"].sort());
    assert.deepEqual(await texts("#source .site.chosen"), ["size"]);
    assert.match((await texts("#detail"))[0], /size is added after colour at names.js:6:3, and before it at names.js:7:3/);
    assert((await texts("#source .text"))[0].startsWith("// </script><script>window.injected = true</script><!-- <img"));

    await click("#tree .lit .link", "names.js:8:");
    assert.deepEqual(await texts("#source .row.chosen .number"), ["8"]);

    await click("#tree .root .toggle", "▾");
    assert.deepEqual(await lit(), []);
    await click("#unfold");
    assert.equal((await texts("#tree .label")).filter((label) => NAMES.includes(label)).length, NAMES.length);
    await click("#fold");
    assert.deepEqual(await texts("#tree .row:not(.root)"), []);

    await click("#source .site", "x");
    assert.deepEqual([await texts("#detail h2"), await lit()], [["load x"], ["x"]]);
    await click("#only");
    assert.deepEqual(await texts("#tree .label"), ["Object", "x"]);

    await page.select("#topic", "2");
    await click("#findings .row");
    assert.match((await texts("#detail"))[0], /names.js:15:.*a computed key was added/);
    await page.select("#topic", "3");
    await click("#findings .row", "twice");
    assert.match((await texts("#detail"))[0], /a value had another type/);
  }));

test("10,000 shapes take few elements, and each can be reached", () =>
  withPage("many", async ({ page, frame, texts, click }) => {
    await page.type("#filter", "many.js:3:");
    await click("#findings .row", "10,000 shapes");
    await page.$eval("#tree", (tree) => (tree.scrollTop = tree.scrollHeight));
    await frame();
    assert((await texts("#tree .lit .label")).includes("key9999"));
    assert((await texts("body *")).length < 1500);

    await page.$eval("#filter", (filter) => ((filter.value = ""), filter.oninput()));
    await click("#findings .row", "load id  many.js:4:");
    assert.deepEqual(await texts("#tree .label"), ["Object", "id", "key17", "key9000"]);
    await click("#only");
    await click("#next");
    assert.deepEqual(await texts("#tree .lit .label"), ["key17", "key9000"]);

    await click("#findings .row", "10,000 shapes");
    await page.keyboard.press("ArrowDown");
    assert.match((await texts("#findings .chosen"))[0], /^load id +many.js:4:/);
    await click("#unfold");
    assert((await texts("body *")).length < 1500);
  }));

test("Graphviz draws each name as it is", () => {
  const graph = JSON.parse(execFileSync("dot", ["-Tjson"], { input: explain("names.js", "--dot") }));
  const drawn = graph.objects.map((node) => node._ldraw_.find((operation) => operation.op === "T").text);
  assert.deepEqual(NAMES.filter((name) => !drawn.includes(name)), []);
  const { shapes } = JSON.parse(explain("names.js", "--json", "--jit=off"));
  assert.deepEqual([drawn.length, graph.edges.length], [shapes.length, shapes.filter((it) => it.parent !== null).length]);
});
