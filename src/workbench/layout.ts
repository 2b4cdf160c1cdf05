import { html } from "hono/html";
import { type Html, page } from "../battery-teddy/index.ts";

export interface Frame {
  readonly title: string;
  /** The page that this one belongs to, besides the first. */
  readonly parent?: { readonly href: string; readonly name: string };
  /** What has just happened. It leads the title and takes the focus, so a screen reader says it first. */
  readonly notice?: string | undefined;
  /** The address of one that keeps the page up to date. */
  readonly script?: string;
}

/** Every page is plain links and forms, and works with no script. */
export function layout({ title, parent, notice, script }: Frame, content: Html): Html {
  return page(
    [notice, title, "Teddy workbench"].filter(Boolean).join(" - "),
    html`<nav aria-label="Workbench"><ul>
<li><a href="/">All runs</a></li>
<li><a href="/curriculum/review">Curriculum review</a></li>
<li><a href="/training">Training</a></li>
${parent && html`<li><a href="${parent.href}">${parent.name}</a></li>`}
</ul></nav>
<main>
${notice && html`<p class="notice" role="status" tabindex="-1" autofocus>${notice}</p>`}
<h1>${title}</h1>
${content}
</main>`,
    script,
  );
}
