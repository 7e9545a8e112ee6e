// The hands of package browser inside a page: it scrolls, measures and erases on
// request, and judges nothing. It prefers to change styles through animations
// and highlights, which the page's selectors cannot notice.
(() => {
  /**
   * Some characters of a text node, or else an element's box or a part of it.
   * @typedef {{id: number, start?: number, end?: number, whole?: boolean,
   *   part?: {X: number, Y: number, W: number, H: number}}} Spot
   */
  /** @typedef {Record<string, string>} Style */
  /** @typedef {{id: number, pseudo?: string, style: Style}} Override */
  /** @typedef {{id: number, x: boolean, y: boolean}} Scroller */

  const LONGEST_ANIMATION_MS = 10_000;
  const MOST_STOPS = 30;
  const ERASER = `h${crypto.getRandomValues(new Uint32Array(1))[0]}`;

  /** @type {Map<number, Node>} */
  const held = new Map();
  /** @type {{scroller: Element, top: number}[]} */
  const stops = [];
  /** Elements that scripts restyled during the tour. @type {Set<Element>} */
  const restyled = new Set();
  /** Their attributes when they were last in view. @type {Map<Element, Attr[]>} */
  const inViewState = new Map();
  /** @type {Set<Node>} */
  const erasable = new Set();
  /** @type {Set<ShadowRoot>} */
  let closedRoots = new Set();
  /** @type {(() => void)[]} */
  let undo = [];

  /** A form's fields shadow its methods, so those are taken from the prototype. @param {Element} e */
  const boxOf = (e) => Element.prototype.getBoundingClientRect.call(e);
  /** @param {Node} node */
  const windowOf = (node) =>
    /** @type {Window & typeof globalThis} */ ((node.ownerDocument ?? /** @type {Document} */ (node)).defaultView);
  /** @param {Element} e */
  const atEnd = (e) => e.scrollTop + e.clientHeight >= e.scrollHeight - 1;
  /** The foot of a page never rises to where the rest is read. @param {Element} e @param {Element} scroller */
  const inView = (e, scroller) => boxOf(e).bottom > 0 && boxOf(e).top < innerHeight * (atEnd(scroller) ? 1 : 0.8);

  /**
   * Overrides styles and returns the steps that undo it. The style attribute is
   * the fallback for what an animation cannot change.
   * @param {Element} e
   * @param {Style} style
   * @param {string} [pseudoElement]
   */
  function force(e, style, pseudoElement) {
    return Object.entries(style).map(([name, value]) => {
      const before = getComputedStyle(e, pseudoElement).getPropertyValue(name);
      const frame = { [name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())]: value };
      const animation = Element.prototype.animate.call(e, [frame, frame], { fill: "both", pseudoElement });
      const inline = /** @type {HTMLElement} */ (e).style;
      if (pseudoElement || before === value || getComputedStyle(e).getPropertyValue(name) !== before) return () => animation.cancel();
      const [oldValue, priority] = [inline.getPropertyValue(name), inline.getPropertyPriority(name)];
      inline.setProperty(name, value, "important");
      return () => {
        animation.cancel();
        inline.setProperty(name, oldValue, priority);
      };
    });
  }

  /**
   * Lists root and the open shadow roots and reachable frames below it.
   * @param {Document | ShadowRoot} root
   * @returns {(Document | ShadowRoot)[]}
   */
  function rootsFrom(root) {
    const inner = [...root.querySelectorAll("*")].map((e) => e.shadowRoot ?? /** @type {HTMLIFrameElement} */ (e).contentDocument);
    return [root, ...inner.flatMap((r) => (r && r.nodeType !== Node.ELEMENT_NODE && r.nodeType ? rootsFrom(r) : []))];
  }

  /** @param {Document | ShadowRoot} root */
  function finish(root) {
    for (const animation of root.getAnimations()) {
      const end = animation.effect?.getComputedTiming().endTime;
      if (animation.playState === "running" && animation.playbackRate && typeof end === "number" && end <= LONGEST_ANIMATION_MS) {
        animation.finish();
      }
    }
  }

  /** @param {Element} e */
  const isLazy = (e) => getComputedStyle(e).contentVisibility === "auto";

  /**
   * Gives an element that waits to be scrolled to its layout now, clipped as it will be then.
   * @param {Element} e
   */
  function layOut(e) {
    if (getComputedStyle(e).overflow === "visible") force(e, { "overflow-x": "clip", "overflow-y": "clip" });
    force(e, { "content-visibility": "visible" });
  }

  /**
   * Whether an element's text may be painted in colours that a snapshot does not report.
   * @param {Element} e
   */
  function recolours(e) {
    const own = getComputedStyle(e);
    return !own.display.startsWith("inline") && getComputedStyle(e, "::first-line").webkitTextFillColor !== own.webkitTextFillColor;
  }

  /** @param {Spot} spot */
  function rangeOf({ id, start = 0, end = 0 }) {
    const node = /** @type {Text} */ (held.get(id));
    const range = node.ownerDocument.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return range;
  }

  /**
   * Finds a spot in the top viewport.
   * @param {Spot} spot
   */
  function locate(spot) {
    const node = held.get(spot.id);
    if (!node) return new DOMRect();
    let win = windowOf(node);
    let box = new DOMRect(0, 0, win.innerWidth, win.innerHeight);
    if (node.nodeType === Node.TEXT_NODE) {
      const boxes = [...rangeOf(spot).getClientRects()];
      box = boxes.reduce((a, b) => (b.width > a.width ? b : a), new DOMRect());
    } else if (node.nodeType !== Node.DOCUMENT_NODE) {
      box = boxOf(/** @type {Element} */ (node));
    }
    if (spot.part) box = new DOMRect(box.x + spot.part.X, box.y + spot.part.Y, spot.part.W, spot.part.H);
    for (let frame; (frame = win.frameElement); win = windowOf(frame)) {
      const style = getComputedStyle(frame);
      box.x += boxOf(frame).x + frame.clientLeft + parseFloat(style.paddingLeft);
      box.y += boxOf(frame).y + frame.clientTop + parseFloat(style.paddingTop);
    }
    return box;
  }

  /**
   * Stops a text node's characters from being painted.
   * @param {Spot} spot
   * @param {Text} node
   */
  function eraseRange(spot, node) {
    const win = windowOf(node);
    const root = /** @type {Document | ShadowRoot} */ (node.getRootNode());
    if (!erasable.has(root)) {
      erasable.add(root);
      const sheet = new win.CSSStyleSheet();
      sheet.replaceSync(`::highlight(${ERASER}) { color: transparent; -webkit-text-fill-color: transparent;
        -webkit-text-stroke-color: transparent; fill: transparent; stroke: transparent }
        [${ERASER}]::selection { color: transparent !important }`);
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    }
    let eraser = win.CSS.highlights.get(ERASER);
    if (!eraser) {
      eraser = new win.Highlight();
      eraser.priority = 2 ** 31 - 1;
      win.CSS.highlights.set(ERASER, eraser);
      undo.push(() => win.CSS.highlights.delete(ERASER));
    }
    eraser.add(new win.StaticRange(rangeOf(spot)));
    // A selection is painted over every highlight. No selector of the page can guess the attribute.
    const parent = node.parentElement;
    if (parent && win.getSelection()?.containsNode(node, true)) {
      Element.prototype.setAttribute.call(parent, ERASER, "");
      undo.push(() => Element.prototype.removeAttribute.call(parent, ERASER));
    }
  }

  return {
    /** Whether waiting or scrolling can change the page. */
    isActive: () =>
      rootsFrom(document).some((root) =>
        [...root.querySelectorAll("*")].some(
          (e) =>
            Element.prototype.matches.call(e, "script, iframe, [loading=lazy i], meta[http-equiv=refresh i]") ||
            Element.prototype.getAttributeNames.call(e).some((name) => name.startsWith("on")),
        ),
      ),

    nextFrame: () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),

    finishAnimations: () => rootsFrom(document).forEach(finish),

    /** Plans a scroll through the page and its large panes and back, and returns how many stops it has. */
    planTour() {
      const panes = [...document.querySelectorAll("body, body *")].filter(
        (e) => e.clientHeight > innerHeight / 4 && /auto|scroll/.test(getComputedStyle(e).overflowY),
      );
      const locked = [document.documentElement, document.body].some((e) => e && /hidden|clip/.test(getComputedStyle(e).overflowY));
      for (const scroller of [locked ? null : document.scrollingElement, ...panes.slice(0, 3)]) {
        const travel = scroller ? scroller.scrollHeight - scroller.clientHeight : 0;
        if (!scroller || travel <= 0) continue;
        const count = Math.min(MOST_STOPS, Math.ceil(travel / (Math.min(scroller.clientHeight, innerHeight) * 0.75)));
        for (let i = 1; i <= count; i++) stops.push({ scroller, top: (travel * i) / count });
        stops.push({ scroller, top: scroller.scrollTop });
      }
      new MutationObserver((changes) => changes.forEach((c) => restyled.add(/** @type {Element} */ (c.target)))).observe(document, {
        subtree: true,
        attributeFilter: ["class", "style"],
      });
      return stops.length;
    },

    /** @param {number} stop */
    visit(stop) {
      for (const e of restyled) {
        if (!inView(e, stops[stop].scroller)) continue;
        inViewState.set(e, ["class", "style"].flatMap((name) => /** @type {Attr} */ (e.getAttributeNode(name)?.cloneNode()) ?? []));
      }
      stops[stop].scroller.scrollTo({ top: stops[stop].top, behavior: "instant" });
    },

    pause() {
      // eslint-disable-next-line no-debugger -- this is what freezes the page
      debugger;
    },

    /**
     * Puts a frozen page in the state in which a reader meets each part of it,
     * and returns how many elements it has.
     * @param {number[]} insiders nodes in closed shadow roots
     */
    still(insiders) {
      for (const [e, attributes] of inViewState) {
        if (boxOf(e).top < innerHeight * 0.8) continue;
        e.removeAttribute("class");
        e.removeAttribute("style");
        attributes.forEach((a) => e.setAttribute(a.name, a.value));
      }
      inViewState.clear();
      closedRoots = new Set(insiders.flatMap((id) => /** @type {ShadowRoot} */ (held.get(id)?.getRootNode()) ?? []));
      let elements = 0;
      for (const root of [document, ...closedRoots].flatMap(rootsFrom)) {
        const all = [...root.querySelectorAll("*")];
        elements += all.length;
        all.filter(isLazy).forEach(layOut);
        finish(root);
        for (const svg of root.querySelectorAll("svg")) {
          svg.pauseAnimations?.();
          svg.setCurrentTime?.(LONGEST_ANIMATION_MS / 1000);
        }
      }
      return elements;
    },

    /** Whether any text may be painted in colours that a snapshot does not report. */
    isRecoloured: () =>
      CSS.highlights.size > 0 ||
      getSelection()?.type === "Range" ||
      [document, ...closedRoots].flatMap(rootsFrom).some((root) => [...root.querySelectorAll("*")].some(recolours)),

    /**
     * @param {number[]} ids
     * @param {(Node | null)[]} nodes
     */
    hold: (ids, ...nodes) => nodes.forEach((node, i) => node && held.set(ids[i], node)),

    /**
     * @param {number[]} ids
     * @param {string[]} properties
     */
    styles: (ids, properties) =>
      ids.map((id) => {
        const e = /** @type {Element | undefined} */ (held.get(id));
        const style = e && getComputedStyle(e);
        return style ? properties.map((name) => style.getPropertyValue(name)) : null;
      }),

    /** @param {Spot[]} spots */
    locate: (spots) => spots.map(locate).map((box) => ({ X: box.x, Y: box.y, W: box.width, H: box.height })),

    /**
     * Brings a spot to a fraction of the height of each scroller around it, from
     * the innermost outwards, and returns their offsets.
     * @param {Spot} spot
     * @param {Scroller[]} scrollers
     * @param {number} fraction
     */
    scrollTo: (spot, scrollers, fraction) =>
      scrollers.flatMap(({ id, x, y }) => {
        const node = held.get(id);
        if (!node) return [];
        const [box, port] = [locate(spot), locate({ id })];
        const outside = box.left < port.left || box.right > Math.min(port.right, innerWidth);
        const by = /** @type {ScrollToOptions} */ ({
          left: x && outside ? box.x - port.x - Math.min(port.width, innerWidth) * fraction : 0,
          top: y ? box.y + box.height / 2 - port.y - port.height * fraction : 0,
          behavior: "instant",
        });
        if (node.nodeType === Node.DOCUMENT_NODE) {
          windowOf(node).scrollBy(by);
          return [windowOf(node).scrollX, windowOf(node).scrollY];
        }
        const e = /** @type {Element} */ (node);
        e.scrollBy(by);
        return [e.scrollLeft, e.scrollTop];
      }),

    /**
     * Takes the glyphs of some spots out of the picture, after putting back those of the last call.
     * @param {Spot[]} spots
     * @param {Override[]} overrides for glyphs that a highlight does not reach
     */
    erase(spots, overrides) {
      undo.reverse().forEach((step) => step());
      undo = [];
      for (const spot of spots) {
        const node = held.get(spot.id);
        if (node?.nodeType === Node.TEXT_NODE && !spot.whole) eraseRange(spot, /** @type {Text} */ (node));
      }
      for (const { id, style, pseudo } of overrides) {
        if (held.has(id)) undo.push(...force(/** @type {Element} */ (held.get(id)), style, pseudo));
      }
    },

    /** @param {Override[]} overrides */
    restyle(overrides) {
      for (const { id, style } of overrides) if (held.has(id)) force(/** @type {Element} */ (held.get(id)), style);
    },
  };
})();
