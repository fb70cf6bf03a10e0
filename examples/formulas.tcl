# Completing the square, a step at a time: the symbols that stay travel to their new places.
SetStage -background #10141f
CreateText "Solving a quadratic" -name title -anchor top -at {0 -0.5 0} -size 0.7 -drawn 0
CreateFormula {a{\color{gold}x}^2 + b{\color{gold}x} + c = 0} -name step -anchor center -size 1 -drawn 0
AnimateObject title -drawn 1 -over 1 -wait 0
AnimateObject step -drawn 1 -over 1.5

foreach tex {
    {a{\color{gold}x}^2 + b{\color{gold}x} = -c}
    {{\color{gold}x}^2 + \frac{b}{a}{\color{gold}x} = -\frac{c}{a}}
    {\left({\color{gold}x} + \frac{b}{2a}\right)^2 = \frac{b^2 - 4ac}{4a^2}}
    {{\color{gold}x} + \frac{b}{2a} = \frac{\pm\sqrt{b^2 - 4ac}}{2a}}
    {{\color{gold}x} = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}}
} {
    Wait 1
    AnimateObject step -text $tex -over 1.5
}
