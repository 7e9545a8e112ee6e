// The driver of package browser inside one document: it scrolls, measures and erases on
// request, and decides nothing. It prefers to change styles through animations
// and highlights, which the page's selectors cannot notice.
(() => {
  /** @typedef {{X: number, Y: number, W: number, H: number}} Rect */
  /**
   * Some characters of a text node, or else an element's box or a part of it.
   * @typedef {{id: number, start?: number, end?: number, part?: Rect}} Spot
   */
  /** @typedef {Record<string, string>} Style */
  /** @typedef {{id: number, pseudo?: string, style: Style}} Override */
  /** @typedef {{id: number, x: boolean, y: boolean}} Scroller */

  const LONGEST_ANIMATION_MS = 10_000;
  const ERASER = `h${crypto.getRandomValues(new Uint32Array(1))[0]}`;

  /** @type {Map<number, Node>} */
  const held = new Map();
  /** Our sheet in each root that has one. @type {Map<Node, CSSStyleSheet>} */
  const sheets = new Map();
  /** @type {Set<Document | ShadowRoot>} */
  const outermostRoots = new Set([document]);
  /** @type {(() => void)[]} */
  let undo = [];
  /** The name of each <details> that we have opened. @type {Map<HTMLDetailsElement, string>} */
  const opened = new Map();

  /** A form's fields shadow its methods, so those are taken from the prototype. @param {Element} e */
  const boxOf = (e) => Element.prototype.getBoundingClientRect.call(e);
  /** @param {DOMRect} box */
  const rectOf = (box) => ({ X: box.x, Y: box.y, W: box.width, H: box.height });

  /** @param {Node} node */
  function sheetFor(node) {
    const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));
    let sheet = sheets.get(root);
    if (!sheet) {
      sheets.set(root, (sheet = new CSSStyleSheet()));
      sheet.replaceSync(`::highlight(${ERASER}) { color: transparent; -webkit-text-fill-color: transparent;
        -webkit-text-stroke-color: transparent; fill: transparent; stroke: transparent }
        [${ERASER}]::selection { color: transparent !important }`);
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    }
    return sheet;
  }

  /**
   * Sets an attribute that no selector of the page can guess, and returns the step that undoes it.
   * @param {Element} e
   * @param {string} name
   */
  function tag(e, name) {
    Element.prototype.setAttribute.call(e, name, "");
    return () => Element.prototype.removeAttribute.call(e, name);
  }

  /**
   * Sets an important declaration, and returns the steps that undo it.
   * @param {Element} e
   * @param {string} name
   * @param {string} value
   * @param {string} [pseudo]
   */
  function setImportant(e, name, value, pseudo) {
    if (pseudo) {
      const sheet = sheetFor(e);
      const index = sheet.cssRules.length;
      sheet.insertRule(`@layer { [${ERASER}-${index}]${pseudo} { ${name}: ${value} !important } }`, index);
      return [() => sheet.deleteRule(index), tag(e, `${ERASER}-${index}`)];
    }
    const inline = /** @type {HTMLElement} */ (e).style;
    const [oldValue, priority] = [inline.getPropertyValue(name), inline.getPropertyPriority(name)];
    inline.setProperty(name, value, "important");
    return [() => inline.setProperty(name, oldValue, priority)];
  }

  /**
   * Overrides styles, by an animation where that is enough, and returns the steps that undo it.
   * @param {Element} e
   * @param {Style} style
   * @param {string} [pseudo]
   */
  function force(e, style, pseudo) {
    return Object.entries(style).flatMap(([name, value]) => {
      const computed = () => getComputedStyle(e, pseudo).getPropertyValue(name);
      const before = computed();
      const frame = { [name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())]: value };
      const animation = Element.prototype.animate.call(e, [frame, frame], { fill: "both", pseudoElement: pseudo });
      if (before === value || computed() !== before) return () => animation.cancel();
      animation.cancel();
      // In a frozen page, a transition would keep the old value for ever.
      const [instant, change] = [setImportant(e, "transition", "none", pseudo), setImportant(e, name, value, pseudo)];
      return [...instant, computed, ...change];
    });
  }

  /** @param {Override} wanted */
  function override({ id, style, pseudo }) {
    const e = held.get(id);
    return e instanceof Element ? force(e, style, pseudo) : [];
  }

  /**
   * Lists root and the open shadow roots below it.
   * @param {Document | ShadowRoot} root
   * @returns {(Document | ShadowRoot)[]}
   */
  function rootsFrom(root) {
    return [root, ...[...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot instanceof ShadowRoot ? rootsFrom(e.shadowRoot) : []))];
  }

  const allRoots = () => [...outermostRoots].flatMap(rootsFrom);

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
   * Gives an element that waits to be scrolled to its layout now, contained as it will be then.
   * @param {Element} e
   */
  function layOut(e) {
    const contain = /^(size|strict)/.test(getComputedStyle(e).contain) ? "strict" : "content";
    force(e, { contain, "content-visibility": "visible" });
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
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return range;
  }

  /**
   * Finds a spot in the viewport.
   * @param {Spot} spot
   */
  function locate(spot) {
    const node = held.get(spot.id);
    if (!node) return new DOMRect();
    if (node instanceof Text) {
      // A word has two boxes where its first letter stands apart, or a hyphen follows.
      return [...rangeOf(spot).getClientRects()].reduce((a, b) => (b.width > a.width / 4 ? b : a), new DOMRect());
    }
    const box = node instanceof Element ? boxOf(node) : new DOMRect(0, 0, innerWidth, innerHeight);
    return spot.part ? new DOMRect(box.x + spot.part.X, box.y + spot.part.Y, spot.part.W, spot.part.H) : box;
  }

  return {
    /** Whether waiting or scrolling can change the page. */
    isActive: () =>
      allRoots().some((root) =>
        [...root.querySelectorAll("*")].some(
          (e) =>
            Element.prototype.matches.call(e, "script, iframe, frame, object, embed, [loading=lazy i], meta[http-equiv=refresh i]") ||
            Element.prototype.getAttributeNames.call(e).some((name) => name.startsWith("on")),
        ),
      ),

    /** Whether an inline script sets a timer, and names a way to hide text. */
    hasHidingTimer: () =>
      [...document.querySelectorAll("script")].some(
        ({ text }) => /\bsetTimeout\b/.test(text) && /\.(style|hidden|class|remove|setAttribute|inner|textContent|hide|fade|slide|css|addClass)/.test(text),
      ),

    nextFrame: () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),

    finishAnimations: () => allRoots().forEach(finish),

    pause() {
      // eslint-disable-next-line no-debugger -- this is what freezes the page
      debugger;
    },

    /**
     * @param {number[]} ids
     * @param {(Node | null)[]} nodes
     */
    hold: (ids, ...nodes) => nodes.forEach((node, i) => node && held.set(ids[i], node)),

    /**
     * Puts a frozen document in the state in which a reader meets each part of
     * it, and returns how many elements it has.
     * @param {{id: number}[]} closedRootNodes nodes whose roots are included, even if closed
     */
    finishLoading(closedRootNodes) {
      for (const { id } of closedRootNodes) {
        const node = held.get(id);
        if (node) outermostRoots.add(/** @type {ShadowRoot} */ (Node.prototype.getRootNode.call(node)));
      }
      let elements = 0;
      for (const root of allRoots()) {
        const all = [...root.querySelectorAll("*")];
        elements += all.length;
        all.filter(isLazy).forEach(layOut);
        finish(root);
        for (const svg of root.querySelectorAll("svg")) {
          svg.pauseAnimations?.();
          svg.setCurrentTime?.(LONGEST_ANIMATION_MS / 1000);
        }
        // No style of ours erases the selected text of a control.
        const control = /** @type {HTMLInputElement | null} */ (root.activeElement);
        if (typeof control?.selectionStart === "number") control.selectionEnd = control.selectionStart;
      }
      return elements;
    },

    /** Whether any text may be painted in colours that a snapshot does not report. */
    isRecoloured: () =>
      CSS.highlights.size > 0 ||
      getSelection()?.type === "Range" ||
      allRoots().some((root) => [...root.querySelectorAll("*")].some(recolours)),

    /**
     * @param {{id: number}[]} elements
     * @param {string[]} properties
     */
    styles: (elements, properties) =>
      Object.fromEntries(
        elements.map(({ id }) => {
          const e = held.get(id);
          const style = e instanceof Element && getComputedStyle(e);
          return [id, style ? properties.map((name) => style.getPropertyValue(name)) : null];
        }),
      ),

    /** @param {Spot[]} spots */
    locate: (spots) => ({ viewport: { W: innerWidth, H: innerHeight }, boxes: spots.map(locate).map(rectOf) }),

    /**
     * Brings a box to a fraction of a scroller's height, and returns the scroller's offsets.
     * @param {Scroller} scroller
     * @param {Rect} box on the screen
     * @param {Rect} port the scroller's own box on the screen
     * @param {number} fraction
     */
    scroll({ id, x, y }, box, port, fraction) {
      const node = held.get(id);
      // Scrolling is measured in the scroller's own pixels, which may be scaled on the screen.
      const scale = (node instanceof HTMLElement ? node.offsetHeight : locate({ id }).height) / port.H;
      const outside = box.X < port.X || box.X + box.W > port.X + Math.min(port.W, innerWidth - Math.max(0, port.X));
      const by = /** @type {ScrollToOptions} */ ({
        left: x && outside ? (box.X - port.X - Math.min(port.W, innerWidth) * fraction) * scale : 0,
        top: y ? (box.Y + box.H / 2 - port.Y - port.H * fraction) * scale : 0,
        behavior: "instant",
      });
      if (node instanceof Element) {
        node.scrollBy(by);
        return [node.scrollLeft, node.scrollTop];
      }
      scrollBy(by);
      return [scrollX, scrollY];
    },

    /**
     * Stops the characters of text nodes from being painted.
     * @param {Spot[]} spots
     */
    eraseRanges(spots) {
      const eraser = new Highlight();
      eraser.priority = 2 ** 31 - 1;
      sheetFor(document); // text right inside a shadow root has its host's styles
      for (const spot of spots) {
        const node = held.get(spot.id);
        if (!(node instanceof Text)) continue;
        sheetFor(node);
        eraser.add(new StaticRange(rangeOf(spot)));
        // A selection is painted over every highlight.
        if (node.parentElement && getSelection()?.containsNode(node, true)) undo.push(tag(node.parentElement, ERASER));
      }
      CSS.highlights.set(ERASER, eraser);
      undo.push(() => CSS.highlights.delete(ERASER));
    },

    /** @param {Override[]} overrides for glyphs that a highlight does not reach */
    eraseByStyle: (overrides) => void undo.push(...overrides.flatMap(override)),

    unerase() {
      undo.reverse().forEach((step) => step());
      undo = [];
    },

    /** @param {{id: number}[]} elements */
    openDetails(elements) {
      for (const { id } of elements) {
        const e = held.get(id);
        if (!(e instanceof HTMLDetailsElement)) continue;
        opened.set(e, e.name);
        if (e.name) e.name = ""; // of those that share a name, only one can be open
        e.open = true;
      }
    },

    closeDetails() {
      for (const [e, name] of opened) {
        e.open = false;
        if (name) e.name = name;
      }
      opened.clear();
    },

    /** @param {Override[]} overrides to keep */
    restyle: (overrides) => overrides.forEach(override),
  };
})();
