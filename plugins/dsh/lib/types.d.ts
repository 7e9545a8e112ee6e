// The parts of the host and of `plainview pipe` that the plugin uses. It imports
// nothing from the host, whose packages a folder install cannot reach.

export interface ContentBlock {
  type: string
  text?: string
  id?: string
  name?: string
  arguments?: string
  content?: ContentBlock[]
}

export interface Message {
  id?: string
  role?: string
  content?: ContentBlock[] | string
  source?: { kind: string; callId?: string; form?: string; summary?: string }
}

export interface SessionEvent {
  type: string
  data?: Message & {
    message?: Message
    callId?: string
    name?: string
    arguments?: string
    meta?: { url?: string; canary?: string }
  }
}

export interface Session {
  id: string
  header?: { cwd?: string; parentSession?: string; origin?: string }
  /** The log. From 0.1.2 the host has the function in place of the list. */
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
}

export interface Agent {
  session: Session
  steer(message: Message): void
}

export interface Execution {
  callId: string
  name: string
  arguments: unknown
  agent?: Agent
  /** Set for a call that a script makes in Code Mode. */
  parent?: unknown
  signal: AbortSignal
}

export type ToolDecision = { kind: 'allow' } | { kind: 'ask' | 'deny'; reason?: string }
export interface ToolResult {
  isError: boolean
  value?: unknown
  content: ContentBlock[]
}
export type ResultDecision = { kind: 'accept'; content?: unknown; value?: unknown } | { kind: 'block'; feedback: ContentBlock[] }
export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

interface HostEvents {
  'session/event': (session: Session, event: SessionEvent) => void
  'session/disposed': (session: Session) => void
  'tools/pre-execute': (exec: Execution, next: () => Promise<ToolDecision>) => Promise<ToolDecision>
  'tools/execute': (exec: Execution, next: () => Promise<unknown>) => Promise<unknown>
  'tools/post-execute': (exec: Execution, result: ToolResult, next: () => Promise<ResultDecision>) => Promise<ResultDecision>
  'agent/pre-step': (step: { agent: Agent }, next: () => Promise<StepDecision>) => Promise<StepDecision>
  'agent/turn-stopping': (turn: { agent: Agent }) => Promise<void>
}

/** Whatever is registered through a context is undone when the plugin is unloaded. */
export interface Context {
  logger: { warn(format: string, ...values: unknown[]): void }
  effect(start: () => () => Promise<void>): unknown
  on<Name extends keyof HostEvents>(name: Name, listener: HostEvents[Name]): unknown
  tools: {
    register(definition: object): unknown
    guard(reason: (exec: Execution) => string | undefined): unknown
  }
  systemPrompt: { section(section: { name: string; order: number; text: string }): unknown }
  web: {
    registerFetchProvider(provider: {
      id: string
      available(): boolean
      fetch(request: { url: string }, signal?: AbortSignal): Promise<Omit<Page, 'injectionScan'>>
    }): unknown
  }
}

/** The value of web_fetch_safe. */
export interface Page {
  url: string
  statusCode: number
  body: { kind: 'text'; content: string }
  truncated: boolean
  nextStart?: number
  injectionScan: {
    triggered: boolean
    findings: { id: string; severity: string; excerpt: string }[]
    canary: string
  }
}

export interface WatchEvent {
  kind: 'user' | 'reply' | 'tool_call' | 'tool_result' | 'canary'
  text: string
  id?: string
  tool?: string
  source?: string
}

export type Role = '' | 'shell' | 'powershell' | 'read' | 'write' | 'planning' | 'search' | 'fetch' | 'gate' | 'host'

/** One step of a conversation, for the op `hook`. */
export interface Step {
  kind: 'start' | 'prompt' | 'before_tool' | 'after_tool' | 'reply' | 'canary'
  text?: string
  source?: string
  id?: string
  tool?: string
  role?: Role
  arguments?: unknown
  dir?: string
  result?: unknown
}

export interface Alert {
  where: 'reply' | 'tool_call'
  /** The URL that the fetch asked for, or '' if that was not seen. */
  source: string
  fingerprint: string
  tool?: string
  repeat?: boolean
  message: string
}

/** The result of each op; see docs/pipe.md. */
export interface Results {
  read: {
    text: string
    blocked: string | null
    error?: string
    status: number
    truncated: boolean
    next_start: number | null
    findings: { id: string; severity: string; fenced?: string }[]
    fenced: string
    banner: string
    canary: string
  }
  hook: { outcome?: 'ask' | 'deny'; reason?: string; result?: unknown; warning?: string }
  observe: { alerts: Alert[] }
  new_canary: { canary: string }
  find_canaries: { canaries: string[] }
  prepare: object
  forget: object
}
