import type { Command } from 'commander';
import { unique } from '../../basics/collections.ts';
import { surveyMachine, versionsSeen } from '../../settings/detection.ts';
import { openSession, servedBy } from '../../settings/session.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paint, paragraph, print, printJson } from '../output.ts';
import { toolsLine } from '../reports.ts';

function tools({ json }: { json?: boolean }): number {
  const session = openSession();
  const machine = surveyMachine(session.places, session.catalogue, { fromShell: true, lookForTools: true, save: true });
  const rows = session.catalogue.map((tool) => {
    const agent = session.agents.find((each) => each.tool === tool);
    const seen = versionsSeen(machine, tool);
    const { id, name, evidence } = tool;
    const strategies = unique(tool.bridges.map(({ strategy }) => strategy));
    return {
      id,
      name,
      enabled: agent !== undefined,
      detected: seen !== undefined,
      versions: agent?.versions ?? seen ?? [],
      pinned: agent?.pin,
      strategies,
      evidence,
    };
  });
  if (json) {
    printJson({ toolsFrom: session.toolsFrom, tools: rows });
    return 0;
  }
  const idWidth = Math.max(...rows.map(({ id }) => id.length)) + 2;
  for (const { id, name, enabled, detected, versions, pinned } of rows.toSorted(
    (a, b) => Number(b.enabled) - Number(a.enabled),
  )) {
    const remarks = [...versions, ...(detected ? ['detected'] : []), ...(pinned ? [`pinned to ${pinned}`] : [])].join(
      ', ',
    );
    const lead = `${enabled ? paint('green', '✓') : paint('dim', '·')} ${paint(enabled ? 'bold' : 'dim', id.padEnd(idWidth))}`;
    print(...paragraph(remarks ? `${name} (${remarks})` : name, idWidth + 2, enabled ? undefined : 'dim', lead));
  }
  print(
    '',
    ...paragraph(
      `${session.toolsFrom === 'core' ? toolsLine(servedBy(session)) : '✓ marks the tools that are served.'} To choose them: agentsync config set tools claude,gemini`,
    ),
  );
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['tools'])).action(exitingWith(tools));
}
