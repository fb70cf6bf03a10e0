# Three holes of minigolf. Drag from your ball to where it should roll: the further off, the harder the putt.
# By keyboard, Tab and Enter take the putter, the arrows aim it, and Enter putts.
# Hosted, everyone has a ball of their own. Until somebody plays, a caddie shows the way.
SetStage -size 1280x720 -background #bfe3f2 -title Minigolf
Persist best {}
AddPositionalLight -0.9 0.9 0.5 0 -color #fff0d2 -intensity 1.15
CreateGroup -name lawn -yaw 35 -specular black
for {set i -40} {$i <= 40} {incr i} {
    CreateCube 1.5 1 120 -parent lawn -at [list [expr {1.5 * $i}] -0.7 0] -color [expr {$i % 2 ? "#86b257" : "#7ca950"}]
}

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
CreateCube 1.8 0.4 0.3 -parent hole2 -at {-0.6 0.1 0} -color goldenrod -roughness 0.3 -bounce 0.7
hole 3 5 0
CreateCube 2.2 0.25 0.12 -name paddle -parent hole3 -at {0 0.14 0} -color tomato -spin {0 50 0}
CreateCylinder 0 0.2 0.8 -parent hole3 -at {0 0.26 0} -pitch -90 -color royalblue -roughness 0.2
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
    CreateSphere 0.1 -name ball$player -tag ball -data $player -mass 0.05 -color white -roughness 0.25 -trail 0.4 -label [UserName $player]
    CreateText "" -name card$player -anchor topleft -size 0.4 -backdrop #0008 -user $player
    # The putter is a halo round the ball that only its player has, so nobody else can take hold of it.
    CreateGroup -name kit$player -user $player
    CreateSphere 0.25 -name putter -tag putter -parent kit$player -color #ffd70060 -unlit 1 -visible 0
    CreateArrow ball$player {0 0 0} -name aim -parent kit$player -color gold -visible 0
    teeUp $player
}

proc endRound {player} {
    if {![dict exists $::rounds $player]} return
    dict unset ::rounds $player
    DeleteObject ball$player
    DeleteObject card$player
    DeleteObject kit$player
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
    Caption "Round in $putts putts." -over 4 -wait 0 -user $player
    if {$player} { SetObject play$player -visible 1 }
}

on enterframe {
    foreach ball [FindObjects @ball] {
        set player [GetObject $ball -data]
        # The carpet slows a rolling ball.
        ApplyForce $ball [lmap part [GetObject $ball -velocity] {expr {-0.07 * $part}}]
        SetObject kit$player/putter -at [GetObjectPosition $ball] -visible [expr {$player && [speedOf $ball] <= 0.2}]
        if {[DistanceBtwObjects $ball cup[dict get $rounds $player hole]] < 0.25 && [speedOf $ball] < 2.5} {
            sink $player
        } elseif {[lindex [GetObjectPosition $ball] 1] < -1} {
            teeUp $player
        }
    }
}
on drag -object @putter -plane level {user point} {
    SetObject kit$user/aim -points [list ball$user $point] -visible 1
}
on drop -object @putter {object user point} {
    if {![ObjectExists $object]} return
    SetObject kit$user/aim -visible 0
    # Letting go on the ball is no putt.
    if {[Vector {length($point - [GetObjectPosition ball$user])}] > 0.3} { putt $user $point }
}
on userjoin {user} {
    CreateButton Play {
        SetObject play$user -visible 0
        endRound 0
        startRound $user
        Caption "Drag from your ball to the cup." -over 4 -wait 0 -user $user
    } -name play$user -tag play -anchor top -user $user
}
on userleave {user} {
    endRound $user
    DeleteObject play$user
}

# The caddie goes round the right of whatever is in the way, and then for the cup.
proc advice {player} {
    set hole [dict get $::rounds $player hole]
    if {$hole == 1 || [lindex [GetObjectPosition ball$player] 2] < -0.5} { return [GetObjectPosition cup$hole] }
    list [expr {[lindex [GetObjectPosition hole$hole] 0] + 1.3}] 0 -1.5
}

SetObject camera -fov 40
FrameObjects hole2 -from {0 0.6 1} -margin 0.5
Wait 2
if {$rounds eq {}} { startRound 0 }
Wait 1
while {[dict exists $rounds 0]} {
    putt 0 [advice 0]
    Wait 1
}
