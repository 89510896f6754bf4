import { dump, load } from "js-yaml";
import { expect, it } from "vitest";
import { withoutBulk } from "../../../shared/files/nodes.ts";
import { parseResources } from "../../../shared/files/resources.ts";

const IMAGES = "  images:\n  - names:\n    - a\n    sizeBytes: 1\n  - names: [b]\n";
const node = (images, after = "  phase: x\n") => `kind: Node\nmetadata: {name: a}\nstatus:\n${images}${after}`;
const asList = (text) => `kind: List\nitems:\n- ${text.trimEnd().replaceAll("\n", "\n  ")}\n- kind: Pod\n`;
const read = (text) => parseResources(text, "file").map(({ value }) => value);

it.each([
  ["a document", node(IMAGES)],
  ["a List", asList(node(IMAGES))],
  ["a file with CRLF", node(IMAGES).replaceAll("\n", "\r\n")],
  ["a file that ends in them, with no newline", node(IMAGES.trimEnd(), "")],
  ["one of several documents", `${node(IMAGES, "")}---\nkind: Pod\n`],
  ["a file whose lists are indented", dump(read(node(IMAGES))[0])],
])("the images are left out of %s, and all else stays on its line", (_, text) => {
  const expected = read(text);
  delete expected[0].status.images;
  const found = read(withoutBulk(text));
  expect(found.with(0, { ...found[0], status: { ...found[0].status } })).toEqual(expected);
  expect(withoutBulk(text).split("\n")).toHaveLength(text.split("\n").length);
});

it.each([
  ["have an anchor", node(IMAGES.replace("[b]", "&names [b]"), "  other: *names\n")],
  ["go on after a comment", node(`${IMAGES}# More.\n  - names: [c]\n`)],
  ["go on after an empty line", node(`${IMAGES}\n  - names: [c]\n`)],
  ["are an annotation's text", dump({ kind: "Node", metadata: { annotations: { copy: node(IMAGES) } } })],
])("they stay if they %s", (_, text) => {
  expect(withoutBulk(text)).toBe(text);
});

it("leaves out who manages the status, and keeps who has cordoned the Node", () => {
  const cordoner = { manager: "kubectl", fieldsV1: { "f:spec": { "f:unschedulable": {} } } };
  const kubelet = (status) => ({ fieldsV1: { "f:metadata": {}, "f:status": status }, manager: "kubelet" });
  const annotations = { text: "f:status:\n  kept\n" };
  const nodeWith = (status) => ({ metadata: { annotations, managedFields: [kubelet(status), cordoner] } });
  const text = dump(nodeWith({ "f:conditions": { "f:reason": {} } }));
  expect(load(withoutBulk(text))).toEqual(nodeWith(null));
  expect(withoutBulk(text).split("\n")).toHaveLength(text.split("\n").length);
});
