# What FollowObject and its kin do. Each is a run that lasts as long as its motion, and is given a dict of settings.
namespace eval ::troupe::behaviour {
    variable degreesPerSecond 240

    proc Begin {behaviour motion args} { if {[IsMoving $motion]} { $behaviour $motion {*}$args } }

    # Runs the body once a frame in the caller's scope, with `dt` set, while the motion and the other objects last.
    proc EachFrame {motion others body} {
        upvar 1 dt dt
        # Being due between frames puts it ahead of the script's own waits, as timed motion is.
        for {} {[IsMoving $motion]} {WaitUntil [expr {[GetTime] + $dt / 2}]} {
            foreach other $others { if {![ObjectExists $other]} { return [StopMotion $motion] } }
            set dt [::troupe::FrameLength]
            uplevel 1 $body
        }
    }

    # Sets a variable in the caller's scope for each default, or for the setting that replaces it.
    proc Take {settings defaults} {
        dict for {name value} [dict merge $defaults $settings] { uplevel 1 [list set $name $value] }
    }

    proc Between {object point} { lmap from [GetObjectPosition $object] to $point {expr {$to - $from}} }

    # Turns a frame's worth towards a heading, and gives the cosine of what is left.
    proc Steer {object dx dz dt} {
        variable degreesPerSecond
        lassign [lindex [GetObjectDirections $object] 0] x - z
        set off [expr {atan2($z * $dx - $x * $dz, $x * $dx + $z * $dz) * 45 / atan(1)}]
        set turn [expr {max(-$degreesPerSecond * $dt, min($off, $degreesPerSecond * $dt))}]
        RotateObject $object {*}[WorldUp $object] $turn
        expr {cos(($off - $turn) * atan(1) / 45)}
    }

    proc WorldUp {object} { lreverse [lmap axis [GetObjectDirections $object] {lindex $axis 1}] }

    # Heads for a point on its own level, slowing while it faces the wrong way. Gives the distance that was left.
    proc Approach {object point stopAt speed dt} {
        lassign [Between $object $point] dx - dz
        set left [expr {hypot($dx, $dz) - $stopAt}]
        set ahead [Steer $object $dx $dz $dt]
        if {$left > 0 && $ahead > 0} { MoveObjectToward $object [expr {min($speed * $dt, $left) * $ahead}] }
        return $left
    }

    proc FollowObject {motion object settings} {
        Take $settings {speed 2 distance 2}
        EachFrame $motion $target { Approach $object [GetObjectPosition $target] $distance $speed $dt }
    }

    proc FleeObject {motion object settings} {
        Take $settings {speed 2 distance 10}
        EachFrame $motion $target {
            lassign [Between $target [GetObjectPosition $object]] dx - dz
            if {hypot($dx, $dz) < $distance && [Steer $object $dx $dz $dt] > 0} {
                MoveObjectToward $object [expr {$speed * $dt}]
            }
        }
    }

    proc WanderObject {motion object settings} {
        Take $settings {speed 1 radius 5}
        lassign [set goal [GetObjectPosition $object]] x y z
        EachFrame $motion {} {
            if {[Approach $object $goal 0 $speed $dt] < $radius / 10} {
                set angle [expr {rand() * 8 * atan(1)}]
                set reach [expr {sqrt(rand()) * $radius}]
                set goal [list [expr {$x + $reach * sin($angle)}] $y [expr {$z + $reach * cos($angle)}]]
            }
        }
    }

    proc PatrolObject {motion object settings} {
        Take $settings {speed 2 pause 0}
        set points [lmap {x y z} [join $points] {lmap n [list $x $y $z] {scan $n %g}}]
        set resting 0
        EachFrame $motion {} {
            if {[set resting [expr {$resting - $dt}]] < -1e-9} {
                lassign [set gap [Between $object [lindex $points 0]]] dx dy dz
                set share [expr {$speed * $dt / max(hypot(hypot($dx, $dz), $dy), $speed * $dt)}]
                Steer $object $dx $dz $dt
                SetObjectPosition $object {*}[lmap at [GetObjectPosition $object] by $gap {expr {$at + $by * $share}}] -world 1
                if {$share > 1 - 1e-9} {
                    set points [list {*}[lassign $points reached] $reached]
                    set resting $pause
                }
            }
        }
    }

    proc BobObject {motion object settings} {
        Take $settings {height 0.25 period 2}
        lassign {0 0} time lifted
        EachFrame $motion {} {
            set time [expr {$time + $dt}]
            set wanted [expr {$height * (1 - cos($time / $period * 8 * atan(1))) / 2}]
            LiftObject $object [expr {$wanted - $lifted}]
            set lifted $wanted
        }
        if {[ObjectExists $object]} { LiftObject $object [expr {-$lifted}] }
    }
}
