# Three holes of minigolf. Click where the ball should roll to: the further off, the harder the putt.
# Hosted, everyone has a ball of their own. Until somebody putts, a caddie shows the way.
SetStage -size 1280x720 -background #bfe3f2 -title Minigolf
Persist best {}
AddPositionalLight -0.5 1 0.6 0
CreateCube 200 1 200 -name lawn -at {0 -0.7 0} -color #9bc66b -specular black

# A walled green, 3 by 8 metres, with its tee at the near end.
proc hole {number x cupX} {
    set hole [CreateGroup -name hole$number -at [list $x 0 0] -solid 1 -color #fff4de]
    CreateCube 3 0.2 8 -parent $hole -at {0 -0.1 0} -color #2e9e57 -specular black
    foreach side {-1 1} {
        CreateCube 0.2 0.5 8.4 -parent $hole -at [list [expr {1.6 * $side}] 0 0] -bounce 0.7
        CreateCube 3 0.5 0.2 -parent $hole -at [list 0 0 [expr {4.1 * $side}]] -bounce 0.7
    }
    CreateGroup -name tee -parent $hole -at {0 0.1 3}
    set cup [CreateGroup -name cup$number -at [list [expr {$x + $cupX}] 0 -3]]
    CreateCylinder 0.2 0.2 0.005 -parent $cup -pitch -90 -color #10261a
    CreateCylinder 0.015 0.015 1.2 -parent $cup -pitch -90 -color white
    CreateText " $number " -parent $cup -at {0.17 1.05 0} -size 0.22 -font bold -backdrop tomato
}
hole 1 -5 0.6
hole 2 0 -0.7
CreateCube 1.8 0.4 0.3 -parent hole2 -at {-0.6 0.1 0} -color goldenrod -bounce 0.7
hole 3 5 0
CreateCube 2.2 0.25 0.12 -name paddle -parent hole3 -at {0 0.14 0} -color tomato -spin {0 50 0}
CreateCylinder 0 0.2 0.8 -parent hole3 -at {0 0.26 0} -pitch -90 -color royalblue
for {set x -12} {$x <= 12} {incr x 2} {
    CreateCylinder 0 0.7 [expr {1.2 + rand()}] -at [list $x -0.2 [expr {-5.5 - rand()}]] -pitch -90 -color #2f7d55
}
CreateText "" -name board -anchor topright -size 0.35 -backdrop #0008
Watch best {
    set lines [lmap {user putts} [lrange [lsort -stride 2 -index 1 -integer $best] 0 9] {
        string cat [UserName $user] "  " $putts
    }]
    SetObject board -text [join [list "Best rounds" {*}$lines] \n] -visible [expr {$best ne {}}]
}

# Each player's `hole` and `putts`. The caddie is player 0, whom everyone sees.
set rounds {}

proc teeUp {player} {
    set hole [dict get $::rounds $player hole]
    SetObject ball$player -at [GetObjectPosition hole$hole/tee] -velocity {0 0 0} -spin {0 0 0} -orientation {0 0 0 1}
    # Players tee off side by side.
    SideObject ball$player [expr {0.25 * (($player + 4) % 9 - 4)}]
    FrameObjects hole$hole -from {0 0.7 1} -margin 0.05 -over 1 -wait 0 -user $player
    showCard $player
}

proc showCard {player} {
    dict with ::rounds $player { SetObject card$player -text "Hole $hole of 3\nPutts: $putts" }
}

proc startRound {player} {
    dict set ::rounds $player {hole 1 putts 0}
    CreateSphere 0.1 -name ball$player -tag ball -data $player -mass 0.05 -color white -trail 0.4 -label [UserName $player]
    CreateText "" -name card$player -anchor topleft -size 0.4 -backdrop #0008 -user $player
    teeUp $player
}

proc endRound {player} {
    if {![dict exists $::rounds $player]} return
    dict unset ::rounds $player
    DeleteObject ball$player
    DeleteObject card$player
}

proc speedOf {ball} {
    lassign [GetObject $ball -velocity] x y z
    expr {hypot($x, $z)}
}

proc putt {player point} {
    if {[speedOf ball$player] > 0.2} return
    lassign [GetObjectPosition ball$player] x y z
    lassign $point toX toY toZ
    set push [expr {min(1.55, 9 / max(0.01, hypot($toX - $x, $toZ - $z)))}]
    SetObject ball$player -velocity [list [expr {($toX - $x) * $push}] 0 [expr {($toZ - $z) * $push}]]
    PlaySound thud.wav -speed 2.5
    dict with ::rounds $player { incr putts }
    showCard $player
}

proc sink {player} {
    EmitParticles confetti -at [GetObjectPosition ball$player] -scale 0.4
    PlaySound chime.ogg
    dict with ::rounds $player { incr hole }
    if {$hole <= 3} { return [teeUp $player] }
    endRound $player
    if {$player && (![dict exists $::best $player] || $putts < [dict get $::best $player])} {
        dict set ::best $player $putts
    }
    Caption "Round in $putts putts. Click to play." -over 4 -wait 0 -user $player
}

on enterframe {
    foreach ball [FindObjects @ball] {
        set player [GetObject $ball -data]
        # The carpet slows a rolling ball.
        ApplyForce $ball [lmap part [GetObject $ball -velocity] {expr {-0.07 * $part}}]
        if {[DistanceBtwObjects $ball cup[dict get $rounds $player hole]] < 0.25 && [speedOf $ball] < 2.5} {
            sink $player
        } elseif {[lindex [GetObjectPosition $ball] 1] < -1} {
            teeUp $player
        }
    }
}
on mousedown {user point} {
    endRound 0
    if {[dict exists $rounds $user]} { putt $user $point } else { startRound $user }
}
on userleave {user} { endRound $user }

# The caddie goes round the right of whatever is in the way, and then for the cup.
proc advice {player} {
    set hole [dict get $::rounds $player hole]
    if {$hole == 1 || [lindex [GetObjectPosition ball$player] 2] < -0.5} { return [GetObjectPosition cup$hole] }
    list [expr {[lindex [GetObjectPosition hole$hole] 0] + 1.3}] 0 -1.5
}

SetObject camera -fov 40
FrameObjects hole2 -from {0 0.6 1} -margin 0.5
Caption "Click to play, and then click where the ball should roll." -over 4 -wait 0
Wait 2
if {$rounds eq {}} { startRound 0 }
Wait 1
while {[dict exists $rounds 0]} {
    putt 0 [advice 0]
    Wait 1
}
