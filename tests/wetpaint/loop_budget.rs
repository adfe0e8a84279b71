//! The loop budget counts work as well as turns.

use crate::support::*;

/// A pass whose loop goes round 20,000 times, and does 8,000 operations in each turn for which `condition` holds.
fn heavy_loop(condition: &str) -> String {
    let light = "x = x * y + y;".repeat(20);
    let heavy = "x = light(x, y);".repeat(200);
    format!(
        "float light(float x, float y) {{ {light} return x; }}
        void mainImage(out vec4 c, in vec2 p) {{
            float turns = 0.0, x = p.x, y = p.y;
            while (turns < 20000.0) {{ turns += 2.0 * p.x; if ({condition}) {{ {heavy} }} }}
            c = vec4(turns);
        }}"
    )
}

const PROBE: &str = "probe . --pixel 0,0 --size 1x1";

#[test]
fn a_heavy_loop_is_stopped_long_before_a_million_turns_unless_the_budget_is_raised() {
    let folder = Folder::new(&[("a.glsl", &heavy_loop("p.x > 0.0"))]);
    folder.fail(PROBE, 1, "a.glsl:4:");
    folder.write("sketch.toml", "loop_budget = 2000000");
    assert!(folder.succeed(PROBE).contains("20000"));
}

#[test]
fn a_branch_that_is_not_taken_costs_nothing() {
    let folder = Folder::new(&[("a.glsl", &heavy_loop("p.x < 0.0"))]);
    assert!(folder.succeed(PROBE).contains("20000"));
}
