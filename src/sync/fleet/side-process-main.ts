// What a side process runs. side-process.ts is the other end.

import { writeSync } from 'node:fs';
import { orNothing } from '../../basics/errors.ts';
import { listenToStamping } from '../../files/stamps.ts';
import { resumeSession } from '../../settings/session.ts';
import { passAt } from '../pass/pass.ts';
import { rootOrPath } from '../project.ts';
import { blankReport, type Report } from '../report.ts';
import { PassQueue } from './queue.ts';
import { type Order, PULSE_MS, type Question, type Reply } from './side-process.ts';

async function reportFor({ session: seed, root, options }: Order): Promise<Report> {
  const session = resumeSession(seed);
  // On a slow disk the parent could not follow links, or find the repository that a folder lies in.
  const real = orNothing(() => rootOrPath(session.places, root)) ?? root;
  if (real !== root) return { ...blankReport({ root, kind: 'workspace' }, 'empty'), nested: [real] };
  return passAt(session, root, options);
}

export function serveParent(): void {
  let lastPulse = 0;
  const pulse = (): void => {
    if (performance.now() - lastPulse < PULSE_MS) return;
    lastPulse = performance.now();
    // Not a message, which would wait for the event loop. With the parent gone, nothing more may be written.
    if (!orNothing(() => writeSync(1, '.'))) process.exit();
  };
  listenToStamping(pulse);
  setInterval(pulse, PULSE_MS);

  const reply = (message: Reply): unknown => process.send?.(message);
  const orders = new Map<string, Order>();
  const queue = new PassQueue(async (key) => {
    const order = orders.get(key) as Order;
    orders.delete(key);
    reply({ id: order.id, report: await reportFor(order) });
  });
  process.on('disconnect', () => process.exit());
  process.on('message', (question: Question) => {
    if (question === 'roll-call') return void reply(question);
    orders.set(String(question.id), question);
    queue.add(String(question.id), question.urgency);
  });
}
