/** The commands in a page's `console` blocks, each with the lines that the page shows under it. */
export function commandsIn(page) {
  const commands = [];
  for (const [, block] of page.matchAll(/^```console\n(.*?)^```$/gms)) {
    for (const line of block.trimEnd().split("\n")) {
      if (line.startsWith("$ ")) commands.push({ command: line.slice(2), shown: [] });
      else if (line.startsWith("> ")) commands.at(-1).command += `\n${line.slice(2)}`;
      else commands.at(-1).shown.push(line);
    }
  }
  return commands;
}
