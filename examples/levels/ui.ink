VAR visits = 0
~ visits++
Good day. This is talk number [b]{visits}[/b]. # speaker: The walker
+ [Who are you?]
    Only a [wave]walker[/wave], with a [color=\#ffd878]ball[/color] [icon=ball].
+ [Goodbye.]
- -> END
