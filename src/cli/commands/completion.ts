// Each shell's script asks `agentsync __complete` at every tab, so it never falls behind the commands.

import type { Argument, Command, Option } from 'commander';
import { DEFAULTS } from '../../settings/settings.ts';
import { BUILT_IN_TOOLS } from '../../tools/index.ts';
import { exitingWith, withExamples } from '../declare.ts';
import { print } from '../output.ts';

type Candidate = [word: string, description?: string];

/** The exit code of `__complete` that has the shell offer folders. */
const WANTS_FOLDER = 3;

const SCRIPTS = {
  bash: `_agentsync() {
  local found word
  COMPREPLY=()
  found=$(agentsync __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  [ $? = ${WANTS_FOLDER} ] && compopt -o dirnames 2>/dev/null
  while IFS=: read -r word _; do [ -n "$word" ] && COMPREPLY+=("$word"); done <<<"$found"
  return 0
}
complete -F _agentsync agentsync`,
  zsh: `_agentsync() {
  local -a found
  found=(\${(f)"$(agentsync __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $? == ${WANTS_FOLDER} )); then _files -/; else _describe agentsync found; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _agentsync agentsync`,
  fish: `function __agentsync_complete
  set -l before (commandline -opc)
  set -e before[1]
  set -l current (commandline -ct)
  agentsync __complete -- $before "$current" 2>/dev/null | string replace : \\t
  test $pipestatus[1] = ${WANTS_FOLDER}; and __fish_complete_directories "$current"
end
complete -c agentsync -f -a '(__agentsync_complete)'`,
};

function valuesFor(slot: Argument | Option | undefined): Candidate[] | 'folder' {
  if (!slot) return [];
  if (slot.argChoices) return slot.argChoices.map((choice) => [choice]);
  const name = 'flags' in slot ? slot.flags : slot.name();
  if (/\bdirs?\b/.test(name)) return 'folder';
  if (/\btools?\b/.test(name)) return BUILT_IN_TOOLS.map((tool) => [tool.id, tool.name]);
  return name === 'key' ? ['tools', ...Object.keys(DEFAULTS)].map((key) => [key]) : [];
}

function candidatesAfter(program: Command, typed: readonly string[], current: string): Candidate[] | 'folder' {
  let command = program;
  let position = 0;
  let awaitingValue: Option | undefined;
  for (const word of typed) {
    const subcommand = command.commands.find((each) => each.name() === word);
    if (awaitingValue) awaitingValue = undefined;
    else if (subcommand) command = subcommand;
    else if (word.startsWith('-'))
      awaitingValue = command.options.find(({ long, short, required }) => required && [long, short].includes(word));
    else if (word !== 'help') position++;
  }
  if (awaitingValue) return valuesFor(awaitingValue);
  const help = command.createHelp();
  if (current.startsWith('-')) return help.visibleOptions(command).map((each) => [each.long ?? '', each.description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  return valuesFor(command.registeredArguments.find(({ variadic }, index) => variadic || index === position));
}

function completion(shell: keyof typeof SCRIPTS): number {
  print(SCRIPTS[shell]);
  return 0;
}

/** Prints `word:description` lines for the last of `words`. */
function complete(words: string[], _options: object, { parent }: Command): number {
  const current = words.at(-1) ?? '';
  const candidates = parent ? candidatesAfter(parent, words.slice(0, -1), current) : [];
  if (candidates === 'folder') return WANTS_FOLDER;
  print(...candidates.filter(([word]) => word.startsWith(current)).map((candidate) => candidate.join(':')));
  return 0;
}

export function declare(command: Command): void {
  withExamples(command, [
    'completion bash > ~/.local/share/bash-completion/completions/agentsync',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/agentsync.fish',
  ]).action(exitingWith(completion));
  command.registeredArguments[0]?.choices(Object.keys(SCRIPTS));
  command.parent?.command('__complete <words...>', { hidden: true }).action(exitingWith(complete));
}
