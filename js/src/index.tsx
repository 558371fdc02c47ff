import { render } from "preact";
import { Explorer } from "./Explorer";
import { type Model, notebookHost } from "./host";
import { type PageData, pageHost } from "./page";

/** The standalone page's entry. */
export function mountPage(el: HTMLElement, data: PageData) {
  render(<Explorer host={pageHost(data)} />, el);
}

/** anywidget's entry. */
export default {
  render({ model, el }: { model: Model; el: HTMLElement }) {
    render(<Explorer host={notebookHost(model)} />, el);
    return () => render(null, el);
  },
};
