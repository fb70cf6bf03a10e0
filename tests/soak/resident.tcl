# Stays throughout, and walks to and fro, so that land and builds pass in and out of sight.
puts ready
while 1 {
    catch {WalkTo [expr {(rand() - 0.5) * 200}] [expr {(rand() - 0.5) * 200}]}
    Say "Still here"
    Wait 1
    if {rand() < 0.3} { Say /home }
}
