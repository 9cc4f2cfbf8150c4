def test_hands_have_their_own_dice(shell):
    alone = shell("yahtzee; reroll ace")
    shell("seed 0; addplayer Amy 20; yahtzee; run 3")
    assert alone.endswith(shell("ace"))
    assert shell.json("stats")["games"] == 3
