// Rules whose sums were found by a search (Boyar and Peralta's), as straight-line programs.

#include <boost/algorithm/string/split.hpp>

#include <array>
#include <map>

#include "arch/recursive/rules.hpp"

namespace gfsim::arch::recursive {
namespace {

/// The operands' blocks are A0, A1, ..., and the result is the sum of Cj·x^j. Product r is
/// Lr + x·Hr. Whatever is over GF(4) takes two numbers in a row, and "u,v" is u + ω·v.
struct Listing {
    const char* name;
    int blocks;
    Rule::Over field;
    const char* evaluation;
    const char* products;
    const char* recombination;
};

constexpr auto listings = std::to_array<Listing>({
    // Karatsuba-like, with 6, 9 and 13 products.
    {"K3", 3, Rule::Over::gf2, "e0=A2+A1 e1=A2+A0 e2=A1+A0", "A0 A1 A2 e2 e1 e0",
     "t0=H0+L1 t1=L0+t0 t2=H1+L2 t3=H2+t2 C0=L0 C1=L3+t1 t5=H3+L4 t6=t2+t1 C2=t5+t6 t8=H4+L5 "
     "t9=t0+t3 C3=t8+t9 C4=H5+t3 C5=H2"},
    {"K4", 4, Rule::Over::gf2, "e0=A3+A2 e1=A1+A0 e2=A3+A1 e3=A2+A0 e4=e1+e0",
     "A0 A1 A2 A3 e1 e0 e3 e2 e4",
     "t0=H0+L0 t1=L1+t0 t2=H1+L2 t3=H2+H3 t4=L3+t3 t5=H4+t2 t6=t1+t5 t7=L4+t1 t8=H6+L7 "
     "t9=H5+t4 t10=L5+t2 t11=t10+t4 C0=L0 C1=t7 C2=L6+t6 t13=H3+L6 t14=L8+t13 t15=t8+t11 "
     "t16=t14+t7 C3=t15+t16 t18=L0+H7 t19=H8+t18 t20=t8+t19 t21=t6+t9 C4=t20+t21 C5=H7+t11 "
     "C6=t9 C7=H3"},
    {"K5", 5, Rule::Over::gf2,
     "e0=A2+A0 e1=A4+A3 e2=A1+A0 e3=A4+A2 e4=e2+e1 e5=e4+A2 e6=e0+A3 e7=e3+A1",
     "A0 A1 A2 A3 A4 e2 e0 e3 e1 e4 e6 e7 e5",
     "t0=H0+H1 t1=L2+t0 t2=H11+H9 t3=H12+t2 t4=H4+L4 t5=H2+L3 t6=L0+L1 t7=H0+L5 t8=t6+t7 "
     "t9=H5+L6 t10=t6+t1 t11=t9+t10 t12=H3+t4 t13=H8+t12 t14=H7+L8 t15=t5+t12 t16=t14+t15 "
     "t17=H6+L7 t18=t4+t5 t19=t1+t17 t20=t18+t19 t21=H10+L11 t22=L12+t21 t23=t22+t3 C0=L0 "
     "C1=t8 C2=t11 t24=H4+L0 t25=t24+L10 t26=L9+L12 t27=t25+t20 C3=t26+t27 t29=H11+L10 "
     "t30=t29+t8 t31=t16+t30 C4=t23+t31 t33=H9+L9 t34=t13+t33 t35=t11+t34 C5=t23+t35 C6=t20+t3 "
     "C7=t16 C8=t13 C9=H4"},
    // Cenk and Hasan's three-way split: the values at 0, 1, ∞, and ω in GF(4).
    {"F3", 3, Rule::Over::gf2, "e0=A2+A1 e1=e0+A0 e2=A2+A0", "A0 A2 e1 e2,e0",
     "t0=H0+L1 t1=H3+L4 t2=H2+L2 t3=t1+t2 C0=L0 t4=L3+t0 C1=L2+t4 t6=H1+L3 C2=t6+t3 t8=L0+H4 "
     "C3=t8+t3 t10=H4+t0 C4=H2+t10 C5=H1"},
    // Over GF(4): the values at 0, 1, ω, ω² and ∞.
    {"G3", 3, Rule::Over::gf4,
     "e0=A5+A3 e1=e0+A1 e2=A2+A0 e3=e2+e0 e4=e2+A4 e5=A4+A2 e6=e5+e3 e7=e5+A5 e8=e7+A1 "
     "e9=e7+e1",
     "A0,A1 e4,e1 e6,e9 e3,e8 A4,A5",
     "t0=H5+H7 t1=L4+L6 t2=t0+t1 t3=L7+t2 t4=L5+L7 t5=H4+H6 t6=t4+t5 t7=H3+L3 t8=H5+t7 "
     "t9=t8+t6 t10=H2+L2 t11=H6+t10 t12=t11+t2 t13=H1+L9 t14=t13+t0 t15=H0+L8 t16=t15+L2 C0=L0 "
     "C1=L1 t17=L4+t16 C2=t17+t4 t19=L3+t14 C3=t19+t3 t21=H8+L4 t22=t21+t6 C4=t12+t22 "
     "t24=H9+t3 C5=t9+t24 C6=L0+t12 C7=L1+t9 t28=H4+t16 C8=t11+t28 C9=H3+t14 C10=H8 C11=H9"},
    // The same, with shallower sums.
    {"G3d", 3, Rule::Over::gf4,
     "e0=A5+A3 e1=e0+A1 e2=A2+A0 e3=e2+e0 e4=e2+A4 e5=A4+A2 e6=e5+e3 e7=e5+A5 e8=e7+A1 "
     "e9=e7+e1",
     "A0,A1 e4,e1 e6,e9 e3,e8 A4,A5",
     "t0=H3+L3 t1=H5+t0 t2=H5+H7 t3=L4+L6 t4=t2+t3 t5=L7+t1 t6=t4+t5 t7=L5+L7 t8=H4+H6 "
     "t9=t7+t8 t10=H2+H6 t11=L2+t10 t12=t11+t4 t13=H1+L9 t14=t13+H3 t15=H7+t14 t16=H0+L8 C0=L0 "
     "C1=L1 t17=t16+L2 t18=L4+t17 C2=t18+t7 C3=t15+t6 t21=H8+L4 t22=t21+t9 C4=t12+t22 "
     "t24=H9+t9 C5=t24+t6 C6=L0+t12 t27=L1+t1 C7=t27+t9 t29=t16+H4 C8=t10+t29 C9=H5+t15 C10=H8 "
     "C11=H9"},
});

class Program {
public:
    explicit Program(const Listing& listing)
        : blocks_(listing.blocks),
          components_(listing.field == Rule::Over::gf4 ? 2 : 1),
          evaluation_(parse(listing.evaluation)),
          products_(parse(listing.products)),
          recombination_(parse(listing.recombination)) {}

    Polynomial operator()(const Polynomial& operands, int h, const Multiply& product) const {
        Values values;
        for (int i = 0; i < blocks_ * components_; ++i) {
            const Polynomial block = operands.block(i / components_, h);
            values[numbered('A', i)] = components_ == 1 ? block : block.component(i % 2);
        }
        add_sums(evaluation_, values);

        int next = 0;
        for (const Statement& factors : products_) {
            const Polynomial& first = values.at(factors.front());
            const Polynomial p =
                product(factors.size() == 1 ? first : over_gf4(first, values.at(factors.back())));
            for (const Polynomial::Plane& plane : p.planes) {
                const Polynomial component{p.gates, {plane}};
                values[numbered('L', next)] = component.block(0, h);
                values[numbered('H', next++)] = component.block(1, h);
            }
        }
        add_sums(recombination_, values);

        std::vector<Polynomial> result(components_, {operands.gates, {{}}});
        for (int j = 0; j < 2 * blocks_ * components_; ++j) {
            Polynomial& sum = result[j % components_];
            sum = sum + t(j / components_ * h) * values.at(numbered('C', j));
        }
        return components_ == 1 ? result[0] : over_gf4(result[0], result[1]);
    }

private:
    /// The names in it, in their order.
    using Statement = std::vector<std::string>;
    using Values = std::map<std::string, Polynomial>;

    static std::string numbered(char letter, int number) { return letter + std::to_string(number); }

    static std::vector<Statement> parse(const std::string& text) {
        std::vector<std::string> words;
        boost::split(words, text, [](char c) { return c == ' '; });
        std::vector<Statement> statements;
        for (const std::string& word : words)
            boost::split(statements.emplace_back(), word,
                         [](char c) { return c == '=' || c == '+' || c == ','; });
        return statements;
    }

    static void add_sums(const std::vector<Statement>& statements, Values& values) {
        for (const Statement& names : statements) {
            const Polynomial& first = values.at(names[1]);
            values[names[0]] = names.size() == 2 ? first : first + values.at(names[2]);
        }
    }

    int blocks_;
    int components_;
    std::vector<Statement> evaluation_;
    std::vector<Statement> products_;
    std::vector<Statement> recombination_;
};

}  // namespace

std::vector<Rule> block_programs() {
    std::vector<Rule> programs;
    programs.reserve(listings.size());
    for (const Listing& listing : listings)
        programs.push_back(
            {listing.name, listing.field, split_in(listing.blocks, 0), Program(listing)});
    return programs;
}

}  // namespace gfsim::arch::recursive
