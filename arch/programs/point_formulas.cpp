#include "arch/programs/point_formulas.hpp"

namespace gfsim::arch {
namespace {

/// Each variable takes a source.
Formula copies(const std::map<std::string, std::string>& sources) {
    Formula f;
    for (const auto& [variable, source] : sources) f.assign(variable, f.read(source));
    return f;
}

void affine_double(Formula& f, const CurveConstants& curve) {
    const Term x = f.read("qx");
    const Term slope = x + f.read("qy") * inverse(x);
    const Term new_x = square(slope) + (slope + f.read(curve.a));
    f.assign("qx", new_x);
    f.assign("qy", slope * new_x + (square(x) + new_x));
}

void affine_add(Formula& f, const CurveConstants& curve) {
    const Term dx = f.read("qx");
    const Term slope = f.read("qy") * inverse(dx);
    const Term new_x = square(slope) + slope + (dx + f.read(curve.a));
    f.assign("qx", new_x);
    f.assign("qy", slope * (f.read("u") + new_x) + (new_x + f.read("v")));
}

void projective_double(Formula& f, const CurveConstants& curve) {
    const Term x = f.read("qx");
    const Term y = f.read("qy");
    const Term z = f.read("qz");
    const Term t = f.read(curve.b) * square(square(z));
    const Term new_z = square(x) * square(z);
    const Term new_x = square(square(x)) + t;
    f.assign("qx", new_x);
    f.assign("qy", t * new_z + new_x * (square(y) + t + f.read(curve.a) * new_z));
    f.assign("qz", new_z);
}

// Choi et al. print C = Z²·B, which gives wrong sums.
void projective_add(Formula& f, const CurveConstants& curve) {
    const Term u = f.read("u");
    const Term v = f.read("v");
    const Term z = f.read("qz");
    const Term a = v * square(z) + f.read("qy");
    const Term b = u * z + f.read("qx");
    const Term c = z * b;
    const Term d = square(b) * (c + f.read(curve.a) * square(z));
    const Term e = a * c;
    const Term new_z = square(c);
    const Term new_x = square(a) + e + d;
    f.assign("qx", new_x);
    f.assign("qy", e * (new_x + u * new_z) + new_z * (new_x + v * new_z));
    f.assign("qz", new_z);
}

void projective_convert(Formula& f) {
    const Term reciprocal = inverse(f.read("qz"));
    f.assign("qx", f.read("qx") * reciprocal);
    f.assign("qy", f.read("qy") * square(reciprocal));
}

/// Zero only if P is on the curve.
Term curve_equation(Formula& f, const CurveConstants& curve) {
    const Term u = f.read("u");
    const Term v = f.read("v");
    return (u + v) * v + (square(u) * (u + f.read(curve.a)) + f.read(curve.b));
}

Formula ladder_load() {
    return copies({{"qx", "one"}, {"qz", "zero"}, {"rx", "u"}, {"rz", "one"}});
}

Term picked_x(Formula& f) {
    return f.read("picked_x", {"qx", "rx"});
}

Term picked_z(Formula& f) {
    return f.read("picked_z", {"qz", "rz"});
}

Term other_z(Formula& f) {
    return f.read("other_z", {"rz", "qz"});
}

// The sum is symmetric in the two points, so they need never be exchanged.
void ladder_add(Formula& f) {
    const Term p = f.read("qx") * f.read("rz");
    const Term q = f.read("rx") * f.read("qz");
    const Term sum_z = square(p + q);
    f.assign("rx", f.read("u") * sum_z + p * q);
    f.assign("rz", sum_z);
}

/// Z is X²·Z², which saves a squaring, or (X·Z)², whose product can start earlier.
enum class Squares { before_product, after_product };

void ladder_double(Formula& f, const CurveConstants& curve, Squares squares) {
    const Term xx = square(picked_x(f));
    const Term zz = square(picked_z(f));
    f.assign("qx", square(xx) + f.read(curve.b) * square(zz));
    f.assign("qz",
             squares == Squares::before_product ? xx * zz : square(picked_x(f) * picked_z(f)));
}

// López and Dahab's recovery of y, for the picked point.
void ladder_convert(Formula& f) {
    const Term u = f.read("u");
    const Term v = f.read("v");
    const Term zz = f.read("qz") * f.read("rz");
    const Term reciprocal = inverse(u * zz);
    const Term x = picked_x(f) * other_z(f) * u * reciprocal;
    const Term cross = (f.read("qx") + u * f.read("qz")) * (f.read("rx") + u * f.read("rz"));
    f.assign("qx", x);
    f.assign("rx", (u + x) * ((cross + (square(u) + v) * zz) * reciprocal) + v);
}

}  // namespace

Formulas affine_formulas(const CurveConstants& curve) {
    Formulas all{{"load", copies({{"qx", "u"}, {"qy", "v"}})},
                 {"clear", copies({{"qx", "zero"}, {"qy", "zero"}})}};
    affine_double(all["double"], curve);
    affine_add(all["add"], curve);
    Formula& compare = all["compare"];
    const Term dx = compare.read("qx") + compare.read("u");
    compare.assign("qx", dx);
    compare.assign("qy", compare.read("qy") + compare.read("v"));
    return all;
}

Formulas lopez_dahab_formulas(const CurveConstants& curve) {
    Formulas all{{"load", copies({{"qx", "u"}, {"qy", "v"}, {"qz", "one"}})},
                 {"clear", copies({{"qx", "zero"}, {"qy", "zero"}})}};
    projective_double(all["double"], curve);
    projective_add(all["add"], curve);
    projective_convert(all["convert"]);
    return all;
}

Formulas montgomery_formulas(const CurveConstants& curve) {
    Formulas all{{"load", ladder_load()}};
    all["test"].assign("qz", curve_equation(all["test"], curve));
    ladder_add(all["step"]);
    ladder_double(all["step"], curve, Squares::before_product);
    ladder_convert(all["convert"]);
    Formula& end = all["end"];
    end.assign("qx", end.read("result_x", {"qx"}));
    end.assign("rx", end.read("result_y", {"rx"}));
    return all;
}

Loop ladder_loop(const CurveConstants& curve) {
    Loop loop{.before = ladder_load(), .tested = {"equation", "picked_z", "other_z"}};
    ladder_add(loop.body);
    ladder_double(loop.body, curve, Squares::after_product);
    ladder_convert(loop.after);
    loop.after.assign("equation", curve_equation(loop.after, curve));
    loop.after.assign("picked_z", picked_z(loop.after));
    loop.after.assign("other_z", other_z(loop.after));
    return loop;
}

}  // namespace gfsim::arch
