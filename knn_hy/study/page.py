"""The study as one web page that needs nothing else."""

from html import escape

from knn_hy.lisp.printer import lisp_repr
from knn_hy.study.copy import ADDRESS, HOW_TO_LOAD
from knn_hy.study.lessons import Lesson, Line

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
pre { padding: .6rem; }
.prose { font-family: system-ui, sans-serif; font-size: 14px; line-height: 1; }
.special, .prefix { color: light-dark(#8a1f9e, #e0a0f0); font-weight: bold; }
.string, .comment { color: light-dark(#1a6b2a, #8fd19a); }
.number, .keyword { color: light-dark(#0b5f8a, #7cc7ee); }
"""


def render(lessons: list[Lesson], has_copy: bool) -> str:
    links = " ".join(f'<a href="#{lesson.name}">{lesson.name}</a>' for lesson in lessons)
    advice = "" if has_copy else f"<p>{escape(HOW_TO_LOAD)} {ADDRESS}</p>"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>k-NN in Lisp and Hy</title>
<style>{_STYLE}</style>
<h1>k-NN in Lisp and Hy</h1>
<p><a href="{ADDRESS}">Atabey Kaygun's article</a> and a Prolog lab sheet, beside knn-hy's port.</p>
{advice}
<nav>{links}</nav>
{"".join(map(_section, lessons))}
</html>
"""


def _section(lesson: Lesson) -> str:
    rows = "\n".join(f"<tr><td>{_code([a])}</td><td>{_code(b)}</td></tr>" for a, b in lesson.rows)
    example = _code(lesson.example).replace("\n", "\n     ")
    return f"""<h2 id="{lesson.name}">{lesson.name}</h2>
<table>
<thead><tr><th>{escape(lesson.left_title)}</th><th>Our Hy</th></tr></thead>
<tbody>{rows}</tbody>
</table>
<p>{escape(lesson.note)}</p>
<pre><b>knn&gt;</b> {example}
{escape(lisp_repr(lesson.result, 100))}</pre>
"""


def _code(lines: list[Line]) -> str:
    return "\n".join(
        "".join(f'<span class="{token.kind}">{escape(token.text)}</span>' for token in line)
        for line in lines
    )
