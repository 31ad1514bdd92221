# Translated by a language model, and not checked by a native speaker. It is all in kana, which is what kana.ttf has.

language-name = にほんご

byline = Quadrille の ゲーム
how-to-play = [prompt=thrust] すすむ    [prompt=brake] ブレーキ    [prompt=turn_left] [prompt=turn_right] まわる    [prompt=fire] うつ    [prompt=pause] ポーズ        プレイヤー 2: やじるしキー と Enter
one-player = ひとりで あそぶ
two-players = ふたりで あそぶ
continue = つづきから
options = せってい
quit = おわる
paused = ポーズ
close-again = もういちど とじると おわります
in-a-match = ゲームは つづいています
resume = もどる
save = セーブ
quit-to-title = タイトルへ
leave = ゲームを ぬける
game-over = ゲームオーバー
play-again = もういちど
title = タイトル
saved = セーブしました
loaded = おかえりなさい
nothing-saved = セーブデータが ありません
not-saved = セーブできませんでした
settings-not-kept = せっていを ほぞんできませんでした

score = スコア { $points }
best-score = ハイスコア { $points }
progress =
    { $sector }
    ウェーブ { $wave } / { $waves }
spares = のこり { $count }き
shield = シールド
armor = アーマー
invisible-for = とうめい { $seconds }
ghost-for = ゴースト { $seconds }
mind-control-for = あやつり { $seconds }
wave = ウェーブ { $wave }
sector-clear = セクター クリア
sector-1 = あさせ
sector-2 = きょじんの わ
sector-3 = ようこうろ
hint-invisibility = とうめい: てきに みつからない
hint-ghost = ゴースト: なにも あたらない
hint-mortality = いのち: ばんにんを たおせる ように なった
hint-mind-control = あやつり: ちかくの てきが みかたに なる
hint-warden = ばんにんは ふじみだ。ハートを とれ!

action-thrust = すすむ
action-brake = ブレーキ
action-turn_left = ひだりに まわる
action-turn_right = みぎに まわる
action-fire = うつ
touch-fire = うつ

quadrille-settings = せってい
quadrille-music = おんがく
quadrille-effects = こうかおん
quadrille-language = ことば
quadrille-ui-scale = メニューの おおきさ
quadrille-fullscreen = フルスクリーン
quadrille-vsync = すいちょく どうき
quadrille-controls = そうさ
quadrille-player = プレイヤー { $number }
quadrille-reset-controls = そうさを もとに もどす
quadrille-back = もどる
quadrille-press-a-key = キーを おしてください
