# Translated by a language model, and not checked by a native speaker.

language-name = العربية

byline = لعبة من Quadrille
how-to-play = دفع [prompt=thrust]    فرامل [prompt=brake]    دوران [prompt=turn_left] [prompt=turn_right]    إطلاق [prompt=fire]    إيقاف [prompt=pause]        اللاعب 2: الأسهم و Enter
one-player = لاعب واحد
two-players = لاعبان
continue = متابعة
options = الإعدادات
quit = خروج
paused = إيقاف مؤقت
close-again = أغلق مرة أخرى للخروج
in-a-match = المباراة مستمرة
resume = استئناف
save = حفظ
quit-to-title = العودة إلى البداية
leave = مغادرة المباراة
game-over = انتهت اللعبة
play-again = العب مرة أخرى
title = البداية
saved = تم الحفظ
loaded = أهلا بعودتك
nothing-saved = لا توجد لعبة محفوظة
not-saved = تعذر حفظ اللعبة
settings-not-kept = تعذر حفظ الإعدادات

score = النتيجة { $points }
best-score = أفضل نتيجة { $points }
progress =
    { $sector }
    الموجة { $wave } من { $waves }
spares = { $count ->
    [zero] لا سفن احتياطية
    [one] سفينة احتياطية واحدة
    [two] سفينتان احتياطيتان
    [few] { $count } سفن احتياطية
   *[other] { $count } سفينة احتياطية
}
shield = الدرع
armor = الهيكل
invisible-for = اختفاء { $seconds }
ghost-for = شبح { $seconds }
mind-control-for = سيطرة { $seconds }
wave = الموجة { $wave }
sector-clear = تم تطهير القطاع
sector-1 = المياه الضحلة
sector-2 = حلقات العملاق
sector-3 = الأتون
hint-invisibility = اختفاء: لن يجدوك
hint-ghost = شبح: لا شيء يلمسك
hint-mortality = فناء: يمكن هزيمة الحارس
hint-mind-control = سيطرة: أقرب الأعداء يطيعونك
hint-warden = الحارس لا يموت. أحضر القلب!

action-thrust = دفع
action-brake = فرامل
action-turn_left = دوران لليسار
action-turn_right = دوران لليمين
action-fire = إطلاق
touch-fire = إطلاق

quadrille-settings = الإعدادات
quadrille-music = الموسيقى
quadrille-effects = المؤثرات
quadrille-language = اللغة
quadrille-ui-scale = حجم القوائم
quadrille-fullscreen = ملء الشاشة
quadrille-vsync = المزامنة الرأسية
quadrille-controls = التحكم
quadrille-player = اللاعب { $number }
quadrille-reset-controls = إعادة ضبط التحكم
quadrille-back = رجوع
quadrille-press-a-key = اضغط أي مفتاح
