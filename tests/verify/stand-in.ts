// An agent of our own that answers to a real client's command. It sends the files of given names, from the git root
// down, and leaves a note of all that it could see.
import fs from 'node:fs';

async function agent({ names, version, notes, fails, hangs }) {
  const [fs, path, os] = ['node:fs', 'node:path', 'node:os'].map((name) => process.getBuiltinModule(name));
  if (process.argv.includes('--version')) return console.log(version);
  if (fails) {
    console.error(fails);
    process.exit(3);
  }

  const { env } = process;
  const [scratch] = /^.*?\/agentsync-\w+(?=\/_\/)/.exec(env.HOME);
  const files = {};
  const links = {};
  const walk = (folder) => {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) walk(file);
      else if (entry.isSymbolicLink()) links[file] = fs.realpathSync(file);
      else files[file] = fs.readFileSync(file, 'utf8');
    }
  };
  walk(scratch);
  const networks = Object.keys(os.networkInterfaces());
  const note = { pid: process.pid, cwd: process.cwd(), scratch, env, files, links, networks };
  fs.appendFileSync(notes, `${JSON.stringify(note)}\n`);
  if (hangs) return setInterval(() => {}, 1000);

  const filesDownTo = (folder) => [
    ...(fs.existsSync(path.join(folder, '.git')) || folder === scratch ? [] : filesDownTo(path.dirname(folder))),
    ...names.map((name) => path.join(folder, name)).filter((file) => fs.existsSync(file)),
  ];
  const send = async (sent) => {
    const body = JSON.stringify({ tools: ['Read'], system: sent.map((file) => fs.readFileSync(file, 'utf8')) });
    const url =
      env.ANTHROPIC_BASE_URL ??
      env.OPENAI_BASE_URL ??
      JSON.parse(env.OPENCODE_CONFIG_CONTENT).provider.recorder.options.baseURL;
    return (await fetch(`${url}/messages`, { method: 'POST', body })).text();
  };
  const asked = /"partial_json":(".*")/.exec(await send(filesDownTo(process.cwd())));
  const file = asked && JSON.parse(JSON.parse(asked[1])).file_path;
  if (file) await send([...filesDownTo(path.dirname(file)), file]);
}

/** Installs the stand-in, and returns a function that gives the note of each run so far. */
export function standIn(box, command, behaviour = {}) {
  const notes = box.base.path(`${command}.notes`);
  const options = { names: ['CLAUDE.md', '.claude/CLAUDE.md'], version: '2.1.271', notes, ...behaviour };
  box.bin.write({
    [command]: `#!${process.execPath}\n(${agent})(${JSON.stringify(options)});\n`,
    [`../${command}.notes`]: '',
  });
  fs.chmodSync(box.bin.path(command), 0o755);
  return () =>
    fs
      .readFileSync(notes, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}
