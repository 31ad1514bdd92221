// The game sets these before each line.
VAR coins = 0
VAR trades = 0

-> greeting

=== greeting ===
{greeting == 1: Well met, traveller! I have [color=\#ffd878]wares[/color], if you have coin.|Back again?} # speaker: Pedlar
-> topics

=== topics ===
+ [Show me your wares.]
    {coins < 3: With {coins} coins? You may look, at least.|Drag what you like into your bag.}
    -> trade
* [Any news?]
    They say that the troll has a [wave]terrible[/wave] thirst.
    Take him a potion, and [b]then[/b] draw your sword.
    -> topics
+ [Goodbye.]
    {trades > 0: A pleasure doing business.|Safe travels.}
    -> END

=== trade ===
# trade
-> END
