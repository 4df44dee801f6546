__includes ["spores.nls"]
breed [molds mold]
globals [grown]  ;; how many have been born

to setup
  clear-all
  set-default-shape molds "spore"
  create-molds founders [set color green]
  reset-ticks
end

to go
  if spreading? [ask molds [spread]]
  tick
end
@#$#@#$#@
GRAPHICS-WINDOW
200
0
300
50
-1
-1
10.0
1
10
1
1
1
0
1
0
1
0
9
-2
2
1
1
1
ticks
30.0

BUTTON
0
0
80
30
NIL
setup
NIL
1
T
OBSERVER
NIL
S
NIL
NIL
1

BUTTON
90
0
170
30
grow
go
T
1
T
OBSERVER
NIL
NIL
NIL
NIL
1

SLIDER
0
40
170
70
founders
founders
1
world-width
3.0
1
1
cells
HORIZONTAL

SWITCH
0
80
170
110
spreading?
spreading?
0
1
-1000

CHOOSER
0
120
170
150
strain
strain
"plain" "hardy"
0

INPUTBOX
0
160
170
190
dish
A & B
1
0
String

MONITOR
0
200
170
230
a third
count molds / 3
1
1
11

MONITOR
0
240
170
270
per birth
ticks / grown
3
1
11

PLOT
0
280
170
400
Growth
days
molds
0.0
10.0
0.0
5.0
true
false
"" ""
PENS
"all" 1.0 1 -2674135 true "" "plot count molds"

@#$#@#$#@
## WHAT IS IT?

Mold that **doubles**. We wrote it to test the translator.
@#$#@#$#@
spore
false
0
Circle -7500403 true true 0 0 300
Line -1 false 150 0 150 300

unused
true
0
Rectangle -7500403 true true 0 0 30 30
@#$#@#$#@
NetLogo 6.4.0
@#$#@#$#@
@#$#@#$#@
@#$#@#$#@
<experiments>
  <experiment name="strains" repetitions="2" runMetricsEveryStep="false">
    <setup>setup create-molds 1</setup>
    <go>go</go>
    <timeLimit steps="3"/>
    <exitCondition>count molds &gt; 20</exitCondition>
    <metric>count molds</metric>
    <steppedValueSet variable="founders" first="1" step="1" last="2"/>
    <enumeratedValueSet variable="strain">
      <value value="&quot;plain&quot;"/>
      <value value="&quot;hardy&quot;"/>
    </enumeratedValueSet>
  </experiment>
</experiments>
@#$#@#$#@
@#$#@#$#@
