"""What a column's name suggests about its contents."""

import re

from treetutor.data.spellings import normalised_text

IDENTIFIER = re.compile(
    r"(^| )([crstup]?id|uuid|guid|no|nr|idx|index|key|serial|code|number)$|^id |^unnamed|^[#№]$"
    r"|^(row|user|customer|student|patient|passenger|order|record|sample|item|case) ?(id|no|num)?$"
    r"|(번호|순번|연번|학번|사번|아이디|코드|编号|編號|序号|序號|学号|學號|工号|号码|番号|連番|通番|項番|コード)$"
    r"|[^ -~]id$"
)
# These words also end the names of measurements: body mass index, atomic number.
WEAK_IDENTIFIER = re.compile(r". (index|number)$")
CODE = re.compile(
    rf"{IDENTIFIER.pattern}|(code|zip|phone)s?\b|\b(post|postal|plz|cep|cp|fips|tel|mobile|fax|ref|reference"
    r"|account|acct|sku|isbn|ean|upc|pin|ssn|num|cd)\b|우편|전화|연락처|邮编|郵遞|郵便|电话|電話|代码|代碼|编码|編碼"
)
PERSON = re.compile(r"^((full|first|last|family|given) ?|sur)?name$|(姓名|氏名|名前|성명|이름)$")
MEASUREMENT = re.compile(
    r"^[a-hl-mp-z] ?\d*$|\b(age|hours?|time|years?|dose|size|length|height|weight|depth|level|score"
    r"|temp|temperature|distance|position|experience|count|feature)\b"
    r"|나이|시간|경력|점수|年龄|年齡|年齢|时间|時間"
)
REMARK = re.compile(
    r"\b(notes?|comments?|remarks?|description|memo|text|feedback)$|비고|메모|备注|備註|備考|メモ"
)
TARGET = re.compile(
    r"\b(target|class|classification|label|outcome|result|response|decision|diagnosis|species|surviv(ed|al)"
    r"|churn(ed)?|attrition|exited|default(ed)?|fraud|spam|approved|admit(ted)?|pass(ed)?|purchased|bought"
    r"|died|death|disease|play|klasse|classe|clase)$|^(target|class|label|churn|default|buys?|play) "
    r"|(결과|합격|생존|이탈|정답|레이블|라벨|품종"
    r"|类别|類別|标签|標籤|结果|結果|合否|判定|正解|ラベル|目的変数)( ?여부)?$"
)
# Often what is predicted, and often an attribute too.
AMOUNT_TO_PREDICT = re.compile(
    r"(\b(value|sales|salary|charges|profit|revenue|quality|mpg|medv)|price)$|가격|집값|매출|价格|價格|房价|価格|売上"
)
YES_OR_NO = re.compile(r"^(is|has|will) |[a-z]{3}ed$|\b(status|flag)$|\?$|여부|유무|是否|有無")
SEX = re.compile(r"\b(sex|gender|male|female)\b|성별|性别|性別")


def name_matches(name: str, hint: re.Pattern[str]) -> bool:
    """Whether the hint is among the name's words, however they are joined: SalePrice, sale_price."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalised_text(name))
    return bool(hint.search(re.sub(r"[\s_.:-]+", " ", spaced).strip().casefold()))
