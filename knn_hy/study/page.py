"""The study as one web page that needs nothing else."""

from html import escape

from knn_hy.study.chapters import Chapter
from knn_hy.study.copy import ADDRESS, HOW_TO_LOAD
from knn_hy.study.lessons import QUERY_TITLES, Lesson
from knn_hy.study.steps import Line, Step

_WIDTH = 80
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 92rem; margin: 2rem auto; padding: 0 1rem; }
p { max-width: 46rem; overflow-wrap: anywhere; }
nav a { margin-right: .6rem; white-space: nowrap; }
h2 { margin-top: 2.5rem; font-family: ui-monospace, monospace; }
table { width: 100%; table-layout: fixed; border-collapse: collapse; }
th { text-align: left; border-bottom: 1px solid #8886; }
th, td { padding: 0 .6rem; vertical-align: top; }
th + th, td + td { border-left: 1px solid #8886; }
tbody tr:hover, pre { background: #8882; }
td, pre { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
pre { padding: .6rem; max-width: 46rem; }
figure { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: start; margin: 0; }
figure pre { flex: 1 1 24rem; margin: 0; }
svg { flex: 1 1 30rem; max-width: 44rem; font-size: 13px; fill: currentColor; }
.prose { font-family: system-ui, sans-serif; font-size: 14px; line-height: 1; }
.special, .prefix { color: light-dark(#8a1f9e, #e0a0f0); font-weight: bold; }
.string, .comment { color: light-dark(#1a6b2a, #8fd19a); }
.number, .keyword { color: light-dark(#0b5f8a, #7cc7ee); }
"""


def render(chapters: list[Chapter], has_copy: bool) -> str:
    links = " ".join(f'<a href="#{each.name}">{escape(each.title)}</a>' for each in chapters)
    advice = "" if has_copy else f"<hr><p>{escape(HOW_TO_LOAD)} {ADDRESS}</p>"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>k-NN in Lisp and Hy</title>
<style>{_STYLE}</style>
<h1>k-NN in Lisp and Hy</h1>
<p><a href="{ADDRESS}">Atabey Kaygun's article</a> and a Prolog lab sheet, beside knn-hy's port.</p>
<nav>{links}</nav>
{"".join(map(_section, chapters))}
{advice}
</html>
"""


def _section(chapter: Chapter) -> str:
    body = _lesson(chapter) if isinstance(chapter, Lesson) else "".join(map(_step, chapter.steps))
    return f'<h2 id="{chapter.name}">{escape(chapter.title)}</h2>\n{body}'


def _lesson(lesson: Lesson) -> str:
    rows = [(_code([left]), _code(right)) for left, right in lesson.rows]
    if lesson.query:
        example = _table(QUERY_TITLES, [(_exchange(lesson.query), _exchange(lesson.example))])
    else:
        example = _step(lesson.example)
    return f"{_table((lesson.left_title, 'Our Hy'), rows)}<p>{escape(lesson.note)}</p>\n{example}"


def _table(titles: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "\n".join(f"<tr><td>{left}</td><td>{right}</td></tr>" for left, right in rows)
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody>\n</table>\n"


def _step(step: Step) -> str:
    note = f"<p>{escape(step.note)}</p>\n" if step.note else ""
    exchange = f"<pre>{_exchange(step)}</pre>\n"
    return note + (f"<figure>{exchange}{step.picture}</figure>\n" if step.picture else exchange)


def _exchange(step: Step) -> str:
    typed = _code(step.lines).replace("\n", "\n     ")
    return f"<b>knn&gt;</b> {typed}\n{escape(step.printed(_WIDTH))}".rstrip()


def _code(lines: list[Line]) -> str:
    return "\n".join(
        "".join(f'<span class="{token.kind}">{escape(token.text)}</span>' for token in line)
        for line in lines
    )
