"""Read the two sources beside their port, and replay them."""

from pathlib import Path

from knn_hy.errors import InputError
from knn_hy.study import page, screen
from knn_hy.study.copy import Copy, load_copy
from knn_hy.study.lessons import lessons
from knn_hy.textfiles import FilePath


def study(
    name: object = None, *, article: FilePath | Copy | None = None, html: FilePath | None = None
) -> None:
    """Show the definition called `name`, or all of them, on the screen or as the page `html`.

    `article` is your own copy of the article: a file or a URL.
    """
    copy = article if article is None or isinstance(article, Copy) else load_copy(article)
    chosen = lessons(name, copy)
    if html is None:
        screen.show(chosen, has_copy=copy is not None)
        return
    target = Path(html).expanduser()
    if copy and target.exists() and Path(copy.origin).exists() and target.samefile(copy.origin):
        raise InputError(f"{html} is your copy of the article; choose another name for the page")
    target.write_text(page.render(chosen, has_copy=copy is not None), encoding="utf-8")
