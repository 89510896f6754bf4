import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { drover } from "../../sandbox/install.ts";
import { METRICS } from "../../shared/telemetry/metrics.ts";

const MANUAL = readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", ...MANUAL.map((name) => `docs/${name}`)];
const read = (path) => readFileSync(path, "utf8");
const blocks = (language) =>
  PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```(\w+)\n(.*?)^```/gms)]
      .filter((match) => match[1] === language)
      .map((match) => [page, match[2]]),
  );

it.each(blocks("yaml").filter(([, text]) => /kind: Node(Group|Class|Set|Maintenance)\n/.test(text)))(
  "a policy in %s is valid (%#)",
  async (_, input) => {
    expect(await drover(["validate", "-f", "-"], { input })).toMatchObject({ code: 0, stderr: "" });
  },
);

it("every drover command in the docs has the flags that it is given", async () => {
  const used = new Map();
  for (const [, text] of blocks("sh")) {
    for (const [, command, rest] of text.matchAll(
      /(?:^|[|&] |npx )drover ((?:rollout|maintenance) \w+|\w+)([^|#\n]*)/gm,
    )) {
      used.set(command, [...(used.get(command) ?? []), ...(rest.match(/(?<= )--?[a-z][-a-z]*/g) ?? [])]);
    }
  }
  expect(used.size).toBeGreaterThan(4);
  for (const [command, flags] of used) {
    const { stdout } = await drover([...command.split(" "), "--help"]);
    for (const text of [`Usage: drover ${command}`, ...flags]) expect(stdout).toContain(text);
  }
});

it.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchors = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it("every metric is documented", () => {
  expect(Object.keys(METRICS).filter((name) => !read("docs/operations.md").includes(name))).toEqual([]);
});
