import pytest

CASES = {
    "markup": ("# Pumps {#sec}\n\nA **big**  [pump](u 't') &amp; `a|b`\nruns\\!", "Pumps\n\nA big pump & a|b runs!"),
    "code": ("---\ntitle: T\n---\nOne\n\n```py\n$x$\n```\n\n    $y$ = 1\n\n<!-- no -->\nTwo", "One\n\nTwo"),
    "inline math": (r"$a_1*b_2*c$, \(q\), $`r`$, {math}`s` and $ t $", "$a_1*b_2*c$, $q$, $r$, $s$ and $t$"),
    "prices": (r"From $5 to $10, or \$a\$, for $x_1$.", r"From \$5 to \$10, or \$a\$, for $x_1$."),
    "escaped brackets": (r"See \[1\].", "See [1]."),
    "escaped brackets around code": (r"It cools \[see `heat_loss`\].", "It cools [see heat_loss]."),
    "where": ("So\n\n$$\na\n- b\n$$ (law)\n\nwhere $a$ is area.\n\nNext.", "So $$a - b$$ where $a$ is area.\n\nNext."),
    "new paragraph": ("So\n\n```math\na\n```\n\nThe end.", "So $$a$$\n\nThe end."),
    "environment": ("So\n\\begin{equation}\na % why\n\\label{e}\n\\end{equation}\nholds.", "So $$a$$ holds."),
    "dollar in math": (r"$$a \text{ if $b$} \$$$", r"$$a \text{ if b } \textdollar$$"),
    "quoted math": ("> So $$\n> a\n> b$$", "So $$a b$$"),
    "japanese": ("流量は\n次式：\n\n$$q$$\n\nここで$q$は\n流量。", "流量は次式： $$q$$ ここで$q$は流量。"),
    "table": ("|a|b|c|\n|-|-|-|\n|$|v|$||speed \\| m|", "a\tb\tc\n\n$|v|$\t\tspeed | m"),
    "lists": ("- $a$: area\n- two\n\n$h$\n: head", "$a$: area\n\ntwo\n\n$h$\thead"),
    "citations": ("Flow [@a; @b] slows {cite}`c`[^1].\n\n[^1]: Note.", "Flow slows.\n\nNote."),
    "references": ("Text\n\n## References\n\n1. Doe\n\n## Appendix\n\nMore", "Text\n\nAppendix\n\nMore"),
    "myst": ("(x)=\n````{note}\nSo\n```{math}\n:label: e\na\n```\n````\n```{code-cell}\nb\n```", "So $$a$$"),
    "list-table": (":::{list-table} Key\n:widths: 1\n\n* - $a$\n  - area\n:::", "Key\n\n$a$\tarea"),
    "eval-rst": ("```{eval-rst}\n.. math:: a\n```", "$$a$$"),
    "containers": ('::: {.callout}\nOne\n:::\n\n:::message\nTwo\n:::\n\n!!! note ""\n    Three', "One\n\nTwo\n\nThree"),
    "variables": ("*T*<sub>0</sub> is *not* CO<sub>2</sub>", "$T_{0}$ is not CO$_{2}$"),
    "caption": ("One ![Head $h$](a.png){width=5} two.", "One two.\n\nHead $h$"),
    "html": ("<table><tr><td>$a<b$<td>x &lt; y</table>", "$a<b$\tx < y"),
}


@pytest.mark.parametrize(("content", "text"), CASES.values(), ids=CASES)
def test_prose(read_as, content, text):
    assert read_as("md", content).text == text


def test_repeated_words_keep_their_own_places(read_as):
    content = "[a](a) &#97; a\n\n| a | a |\n|-|-|"
    source = read_as("md", content)
    starts = [source.place(i, i + 1).start for i, character in enumerate(source.text) if character == "a"]
    assert starts == [1, 7, 13, 18, 22]
