"""Read the two sources beside their port, replay them, and do exercises."""

from knn_hy.outfiles import check_destination, write_whole
from knn_hy.study import page, screen
from knn_hy.study.chapters import chapters
from knn_hy.study.copy import Copy, load_copy
from knn_hy.textfiles import FilePath


def study(
    name: object = None, *, article: FilePath | Copy | None = None, html: FilePath | None = None
) -> None:
    """Show the chapter called `name`, or all of them, on the screen or as the page `html`.

    `article` is your own copy of the article: a file or a URL.
    """
    inputs = [article.origin if isinstance(article, Copy) else article]
    if html is not None:
        check_destination(html, inputs)
    copy = article if article is None or isinstance(article, Copy) else load_copy(article)
    chosen = chapters(name, copy)
    if html is None:
        screen.show(chosen, has_copy=copy is not None)
    else:
        write_whole(html, page.render(chosen, has_copy=copy is not None), inputs)
