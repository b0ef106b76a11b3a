"""In Chinese and Japanese, the space beside a slot suits what fills it."""

import pytest

from treetutor.text.language import using_language
from treetutor.text.messages import all_of, any_of, named, rich, tr


@pytest.mark.parametrize(
    ("language", "message", "value", "expected"),
    [
        ("ja", "根は {x} で分割", "天気", "根は天気で分割"),
        ("ja", "根は{x}で分割", "x1", "根は x1 で分割"),
        ("ja", "木は {x}を誤る", "行 5、7", "木は行 5、7 を誤る"),
        ("ja", "誤差は{x}です", "−0.5%", "誤差は −0.5% です"),
        ("ja", "列 {x} は", "天気", "列 天気は"),
        ("ja", "列 {x} は", "「天気」", "列「天気」は"),
        ("ja", "これは {x} の行", "天気 = 晴れ", "これは 天気 = 晴れ の行"),
        ("ja", "これは {x} の行", "風 < 弱い", "これは 風 < 弱い の行"),
        ("ja", "利得は **{x}** です", "0.9 ビット", "利得は **0.9 ビット**です"),
        ("ja", "利得は**{x}**です", "0.9", "利得は **0.9** です"),
        ("ja", "α = {x}/{x}（{x}）", "木", "α = 木/木（木）"),
        ("ja", "根は {x} で", "", "根は  で"),
        ("zh", "按 {x} 划分", "纹理", "按纹理划分"),
        ("zh", "在{x}上", "满足 天气 = 晴 的样本", "在满足 天气 = 晴 的样本上"),
        ("zh", "按{x}划分", "α", "按 α 划分"),
        ("zh", "按 {x} 划分", "“x1”", "按“x1”划分"),
        ("en", "Split on {x} now", "天気", "Split on 天気 now"),
        ("ko", "{x}의 이득", "x1", "x1의 이득"),
    ],
)
def test_the_space_beside_a_slot(language, message, value, expected):
    with using_language(language):
        assert tr(message, x=value) == expected
        written = rich(message, x=value)
    assert written.text == expected.replace("**", "")
    assert written.html == expected.replace("<", "&lt;").replace("**", "<b>", 1).replace("**", "</b>")


def test_a_name_is_spaced_by_its_quotation_marks_in_text_and_by_its_letters_in_html():
    with using_language("ja"):
        written = rich("根は {x} で", x=named("x1"))
    assert (written.text, written.html) == ("根は「x1」で", "根は <b>x1</b> で")


def test_lists_are_spaced_too():
    with using_language("ja"):
        assert [any_of(pair).text for pair in ("AB", "真偽", "")] == ["A または B", "真または偽", ""]


def test_conditions_in_a_list_stand_apart_from_the_word_between_them():
    with using_language("zh"):
        assert all_of(["天气 = 晴", "湿度 = 高"]).text == "天气 = 晴 和 湿度 = 高"
