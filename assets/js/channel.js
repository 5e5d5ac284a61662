// The socket to the server. One request is in flight, and of the live ones only the newest waits.

const RETRY_MS = 700;
const LOST_MS = 10_000;

export class Channel {
  #socket = null;
  #waiting = [];
  #inFlight = null;
  #lostTimer = 0;

  /** `on` has compose(request), reply(request, reply), progress(state) and connected(isUp). */
  constructor(url, on) {
    this.url = url;
    this.on = on;
    this.#connect();
  }

  get idle() {
    return !this.#inFlight && !this.#waiting.length;
  }

  send(request) {
    if (this.#waiting.at(-1)?.live) this.#waiting.pop();
    this.#waiting.push(request);
    this.#pump();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.url));
    socket.onopen = () => {
      this.on.connected(true);
      this.#pump();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lost();
  }

  #lost() {
    clearTimeout(this.#lostTimer);
    Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    const request = this.#inFlight;
    this.#inFlight = null;
    // A request that has been cut off twice may be the cause, so it is not sent again.
    if (request && !request.retried) this.#waiting.unshift({ ...request, retried: true });
    this.on.connected(false);
    setTimeout(() => this.#connect(), RETRY_MS);
  }

  #receive(message) {
    clearTimeout(this.#lostTimer);
    if ("progress" in message) return this.on.progress(message.progress);
    const request = this.#inFlight;
    this.#inFlight = null;
    // A live frame changes no state, so the server can start on the next while this one is drawn.
    if (request.live) this.#pump();
    try {
      this.on.reply(request, message);
    } finally {
      this.#pump();
    }
  }

  #pump() {
    while (!this.#inFlight && this.#waiting.length && this.#socket.readyState === WebSocket.OPEN) {
      const request = this.#waiting.shift();
      const message = this.on.compose(request);
      if (!message) continue;
      this.#inFlight = request;
      this.#socket.send(JSON.stringify(message));
      if (request.live) this.#lostTimer = setTimeout(() => this.#lost(), LOST_MS);
    }
  }
}
