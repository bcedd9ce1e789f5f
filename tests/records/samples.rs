//! One short game of shogi in each format, and one of chu in each dialect.

pub const SHOGI_MOVES: &str = "7g7f 3c3d 8h2b+ 3a2b B*4e 6a5b";

pub const KIF: &str = "\
# A remark
開始日時：2024/01/31 09:00:00
棋戦：Club night
手合割：平手\u{3000}\u{3000}
先手：Sente's name
後手：後手の名前
手数----指手---------消費時間--
*Before the game
   1 ７六歩(77)   ( 0:02/00:00:02)
*先手：not a header
*   2 ８四歩(83)
   2 ３四歩(33)   (01:05 / 00:01:05)
&A bookmark
   3 ２二角成(88) ( 0:00/00:00:02)+
   4 同\u{3000}銀(31)+
   5 ４五角打
   6 ５二金(61)
   7 投了         ( 0:09/00:00:11)
まで6手で後手の勝ち

変化：4手
   4 同飛(82)
   5 中断

変化：3手
   3 ２二角不成(88)
   4 同\u{3000}銀(31)+

変化：4手
   4 同\u{3000}飛(82)
";

pub const KI2: &str = "\
先手：Sente's name

▲７六歩    △３四歩    ▲２二角成  △同\u{3000}銀
☗４五角☖５二金右
まで6手で後手の勝ち

変化：   4手
△同飛
まで4手で中断

変化：   3手
▲２二角不成△同\u{3000}銀

変化：   4手
△同\u{3000}飛
";

pub const CSA: &str = "\
'A remark
V2.2
N+Sente's name
N-One, two
$EVENT:Club night
PI
+
+7776FU  ,T2  ,'a comment, with a comma
-3334FU
T65
+8822UM,T0
-3122GI
+0045KA
-6152KI
%TORYO,T9
";

pub const JKF: &str = r#"{
  "header": {"先手": "Sente's name", "手合割": "平手"},
  "moves": [
    {"comments": ["Before the game"]},
    {"move": {"from": {"x": 7, "y": 7}, "to": {"x": 7, "y": 6}, "piece": "FU"}, "time": {"now": {"m": 0, "s": 2}}},
    {"move": {"from": {"x": 3, "y": 3}, "to": {"x": 3, "y": 4}, "piece": "FU"}, "time": {"now": {"m": 1, "s": 5}}},
    {"forks": [[
        {"move": {"from": {"x": 8, "y": 8}, "to": {"x": 2, "y": 2}, "piece": "KA", "promote": false}},
        {"move": {"from": {"x": 3, "y": 1}, "same": true, "piece": "GI"},
         "forks": [[{"move": {"from": {"x": 8, "y": 2}, "same": true, "piece": "HI"}}]]}]],
     "move": {"from": {"x": 8, "y": 8}, "to": {"x": 2, "y": 2}, "piece": "KA", "promote": true}},
    {"move": {"from": {"x": 3, "y": 1}, "same": true, "piece": "GI"},
     "forks": [[{"move": {"from": {"x": 8, "y": 2}, "same": true, "piece": "HI"}}, {"special": "CHUDAN"}]]},
    {"move": {"to": {"x": 4, "y": 5}, "piece": "KA"}},
    {"move": {"from": {"x": 6, "y": 1}, "to": {"x": 5, "y": 2}, "piece": "KI"}},
    {"special": "TORYO"}
  ]
}
"#;

pub const PGN: &str = r#"[Event "Club night"]
[White "Sente's name"]
[Result "0-1"]
[Variant "shogi"]

1. c4 {[%emt 0:00:02]} g6 {+0.11/2 [%emt 0:01:05]} 2.
Bxh8+ (2. Bxh8= Sxh8 (2... Rxh8)) Sxh8 $1 (2...Rxh8) 3.B@f5?! Gde8
{White resigns} 0-1
"#;

pub const USI: &str = "position startpos moves 7g7f 3c3d 8h2b+ 3a2b B*4e 6a5b resign\n";

pub const BOD: &str = "\
後手の持駒：残り全部
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・ ・v王 ・ ・ ・ ・|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ 歩 ・ ・ ・ ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| ・ ・ ・ ・ ・ ・ ・ ・ ・|六
| ・ ・ ・ ・ ・ ・ ・ ・ ・|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
|v杏 ・ ・ ・ ・ ・ ・ ・ 竜|九
+---------------------------+
先手の持駒：金\u{3000}歩十二\u{3000}
手数＝60  ５一玉(41)  まで
";
pub const BOD_SFEN: &str = "4k4/9/4P4/9/9/9/9/9/+l7+R b G12Pr2b3g4s4n3l5p 1";

/// A lion takes a go-between by igui, and then a pawn on its way.
pub const CHU_MOVES: &str = "7j7h 9e9f 7h8f 1d1e 8f9f8f 8d8e 8f8e9f";

pub const CHU_LISHOGI: &str = "\
場所：https://lishogi.org/abcdefgh
先手：
後手：
手数----指手---------消費時間--
   1手目   7八獅子 （←7十）   (00:01/00:00:01)
   2手目   9六仲人 （←9五）
   3手目   8六獅子 （←7八）
   4手目   1五歩兵 （←1四）
   5手目一歩目 9六獅子 （←8六）
   5手目二歩目 8六獅子 （←9六）   (00:03/00:00:04)
* Igui.
   6手目   8五歩兵 （←8四）
   7手目一歩目 仝獅子 （←8六）
   7手目二歩目 9六獅子 （←8五）
   8手目   投了
";

pub const CHU_MARKED: &str = "\
1手目 ▲7八獅子 （←7十）
2手目 △9六仲人 （←9五）
3手目 ▲8六獅子 （←7八）
4手目 △1五歩兵 （←1四）
5手目一歩目 ▲9六獅子 （←8六）
5手目二歩目 ▲8六獅子（居食い） （←9六）
6手目 △8五歩兵 （←8四）
7 手目 ▲仝獅子 （←8六）
7 手目二歩目 ▲9六獅子まで （←8五）
";

pub const CHU_PGN: &str = "\
[Variant \"chu\"]

1. Nf5 Id7 2. Ne7 l8 3. Nxd7-e7 e8 4. Nxe8,d7 *
";

pub const ALL: [&str; 10] = [KIF, KI2, CSA, JKF, PGN, USI, BOD, CHU_LISHOGI, CHU_MARKED, CHU_PGN];
