// The smallest answer that each kind of model endpoint accepts: some tool calls, or else a word that ends the turn.

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

type Event = Record<string, unknown>;

export interface Protocol {
  path: RegExp;
  /** `id` is new for each answer, because clients merge messages and calls that share one. */
  events(calls: readonly ToolCall[], id: string): Event[];
  trailer?: string;
}

const WORD = 'ok';

function messagesBlock(index: number, block: Event, delta: Event): Event[] {
  return [
    { type: 'content_block_start', index, content_block: block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

const messages: Protocol = {
  path: /\/messages$/,
  events(calls, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const uses = calls.flatMap(({ name, input }, index) =>
      messagesBlock(
        index,
        { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ),
    );
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'recorder', content: [], usage };
    return [
      { type: 'message_start', message },
      ...(calls.length > 0 ? uses : messagesBlock(0, { type: 'text', text: '' }, { type: 'text_delta', text: WORD })),
      { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const generateContent: Protocol = {
  path: /:streamGenerateContent$/,
  events(calls) {
    const uses = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    const content = { role: 'model', parts: calls.length > 0 ? uses : [{ text: WORD }] };
    return [{ candidates: [{ content, finishReason: 'STOP' }] }];
  },
};

const responses: Protocol = {
  path: /\/responses$/,
  events(calls, id) {
    const uses = calls.map(({ name, input }, index) => ({
      type: 'function_call',
      call_id: `${id}_${index}`,
      name,
      arguments: JSON.stringify(input),
    }));
    const text = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: WORD }] };
    return [
      { type: 'response.created', response: { id } },
      ...(calls.length > 0 ? uses : [text]).map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id } },
    ];
  },
};

const chatCompletions: Protocol = {
  path: /\/chat\/completions$/,
  events(calls, id) {
    const uses = calls.map(({ name, input }, index) => ({
      index,
      id: `${id}_${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunk = (delta: Event, reason: string | null): Event => ({
      id,
      object: 'chat.completion.chunk',
      created: 0,
      model: 'recorder',
      choices: [{ index: 0, delta, finish_reason: reason }],
    });
    return calls.length > 0
      ? [chunk({ role: 'assistant', tool_calls: uses }, null), chunk({}, 'tool_calls')]
      : [chunk({ role: 'assistant', content: WORD }, null), chunk({}, 'stop')];
  },
  trailer: 'data: [DONE]\n\n',
};

export const PROTOCOLS: readonly Protocol[] = [messages, generateContent, responses, chatCompletions];
