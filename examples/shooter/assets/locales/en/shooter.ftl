language-name = English

byline = a Quadrille game
how-to-play = [prompt=thrust] thrust    [prompt=brake] brake    [prompt=turn_left] [prompt=turn_right] turn    [prompt=fire] fire    [prompt=pause] pause        Player 2: arrows and Enter
one-player = One player
two-players = Two players
continue = Continue
options = Options
quit = Quit
paused = Paused
close-again = Close again to quit
in-a-match = The match goes on
resume = Resume
save = Save
quit-to-title = Quit to title
leave = Leave the match
game-over = Game over
play-again = Play again
title = Title
saved = Saved
loaded = Welcome back
nothing-saved = There is no saved game to continue
not-saved = The game could not be saved
settings-not-kept = The settings could not be kept

score = Score { $points }
best-score = Best score { $points }
progress =
    { $sector }
    Wave { $wave } of { $waves }
spares = { $count ->
    [0] No spare ship
    [one] One spare ship
   *[other] { $count } spare ships
}
shield = shield
armor = armour
invisible-for = Invisible { $seconds }
ghost-for = Ghost { $seconds }
mind-control-for = Mind control { $seconds }
wave = Wave { $wave }
sector-clear = Sector clear
sector-1 = The Shallows
sector-2 = The Giant's Rings
sector-3 = The Furnace
hint-invisibility = Invisible: they cannot find you
hint-ghost = Ghost: nothing can touch you
hint-mortality = Mortality: now the warden can die
hint-mind-control = Mind control: the nearest enemies obey you
hint-warden = The warden is immortal. Fetch the heart!

action-thrust = Thrust
action-brake = Brake
action-turn_left = Turn left
action-turn_right = Turn right
action-fire = Fire
touch-fire = Fire

quadrille-settings = Options
