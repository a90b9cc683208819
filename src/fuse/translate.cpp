#include <algorithm>
#include <cmath>

#include "formula/precision.h"
#include "formula/print.h"
#include "fuse/passes.h"

namespace foothill::fuse {
namespace {

using formula::NodeId;

class Translator {
public:
    Translator(const Interface& interface, std::size_t combination)
        : interface_(interface),
          formula_(interface.formula),
          types_(interface.types[combination]),
          combination_(combination) {}

    Graph take() {
        const std::vector<std::string> notes = describe_nodes(formula_);
        for (NodeId id = 0; id < formula_.nodes.size(); ++id) values_.push_back(graph_.noted(value_of(id), notes[id]));
        for (const formula::Name& name : formula_.assigned) graph_.values[values_[name.node]].name = name.name;
        for (std::size_t index = 0; index < formula_.outputs.size(); ++index) {
            const NodeId id = formula_.outputs[index].node;
            const DType type = interface_.outputs()[index].types[combination_];
            const bool is_ready = type == DType::Half && interface_.request.native_half;
            graph_.outputs.push_back(type == DType::Int64
                                         ? values_[id]
                                         : graph_.convert(filled(id, is_ready ? type : computed_in(type)), type));
        }
        return std::move(graph_);
    }

private:
    [[noreturn]] void refuse(NodeId id, const std::string& cause) const {
        throw formula::FormulaError(formula_.text, formula_.nodes[id].offset, cause);
    }

    /// Narrow integers are computed in int32. So that Select can make them, truth values are floats.
    static DType computed_in(DType type) {
        return formula::is_real(type) || type == DType::Bool ? DType::Float : DType::Int32;
    }

    [[nodiscard]] bool stays_half(NodeId id) const {
        const formula::Node& node = formula_.nodes[id];
        const bool is_one_instruction = node.op <= Op::Divide || (node.op >= Op::Abs && node.op <= Op::Log);
        const auto is_row = [&](NodeId operand) { return graph_[values_[operand]].level == Level::Row; };
        return interface_.request.native_half && types_[id].operand_type == DType::Half && is_one_instruction &&
               std::ranges::none_of(node.operands, is_row);
    }

    ValueId as(NodeId id, DType type) { return graph_.convert(values_[id], type); }

    /// The node at the level that its shape has, whatever folding leaves of it.
    ValueId filled(NodeId id, DType type) {
        return graph_.spread(as(id, type), type, interface_.is_per_row(id) ? Level::Row : Level::Element);
    }

    ValueId truth_of(NodeId id) {
        if (graph_[values_[id]].type == kMask) return values_[id];
        return graph_.apply(Op::NotEqual, DType::Float, {as(id, DType::Float), graph_.constant(0)});
    }

    void require_computable(NodeId id, DType type) const {
        if (types_[id].is_weak || (bits_of(type) <= 32 && type != DType::UInt16 && type != DType::UInt32)) return;
        refuse(id, fmt::format("the vector unit cannot compute with {}{}", chip::name_of(type),
                               type == DType::Int64 ? "; only an output may be cast to it" : ""));
    }

    ValueId value_of(NodeId id) {
        const formula::Node& node = formula_.nodes[id];
        if (node.op == Op::Constant) return graph_.constant(node.value);
        if (node.op == Op::Input) return named(formula_.inputs[node.input].name, types_[id].type);
        for (const NodeId operand : node.operands) require_computable(operand, types_[operand].type);
        if (node.op == Op::Cast) return cast(id, node.operands[0], node.target, node.rounding);
        const DType type = stays_half(id) ? DType::Half : computed_in(types_[id].operand_type);
        if (is_reduction(node.op)) return reduction(node.op, node.operands[0], type);

        std::vector<ValueId> operands;
        for (const NodeId operand : node.operands)
            operands.push_back(node.op == Op::Where && operands.empty() ? truth_of(operand) : as(operand, type));
        const ValueId result = graph_.apply(node.op, type, operands);
        graph_.values[result].precision = types_[id].operand_type;
        return result;
    }

    ValueId named(const std::string& name, DType type) {
        if (const auto input = opdef::index_of(interface_.inputs(), name))
            return graph_.add({.kind = Value::Kind::Input, .type = type, .level = Level::Element, .index = *input});
        return graph_.add(
            {.kind = Value::Kind::Attribute, .index = *opdef::index_of(interface_.definition.attributes, name)});
    }

    ValueId cast(NodeId id, NodeId operand, DType target, Rounding rounding) {
        if (target == DType::Bool) return truth_of(operand);
        const DType source = types_[operand].type;
        const bool rounds = formula::is_real(source) && !formula::is_real(target);
        if (target == DType::Int64) {
            const ValueId whole = filled(operand, rounds ? DType::Float : DType::Int32);
            return graph_.convert(whole, target, rounds ? rounding : Rounding::None);
        }
        require_computable(id, target);
        if (!formula::is_real(target))
            return rounds ? graph_.convert(as(operand, DType::Float), DType::Int32, rounding)
                          : as(operand, DType::Int32);
        // Unlike a change of the type that it is computed in, this rounds a scalar too.
        return graph_.add({.kind = Value::Kind::Convert, .type = target, .operands = {as(operand, DType::Float)}});
    }

    ValueId reduction(Op op, NodeId operand, DType type) {
        const std::set<std::size_t>& inputs = interface_.sources[operand].whole;
        if (inputs.empty()) return as(operand, type);
        const auto length =
            static_cast<std::size_t>(std::ranges::find(interface_.lengths, inputs) - interface_.lengths.begin());
        const ValueId reduced = graph_.add({.kind = Value::Kind::Reduce,
                                            .op = op == Op::Mean ? Op::Sum : op,
                                            .type = type,
                                            .level = Level::Row,
                                            .operands = {filled(operand, type)},
                                            .index = length});
        if (op != Op::Mean) return reduced;
        graph_.noted(reduced, "the sum, for a mean");
        return graph_.apply(Op::Divide, type, {reduced, graph_.add({.kind = Value::Kind::Length, .index = length})});
    }

    const Interface& interface_;
    const formula::Formula& formula_;
    const std::vector<formula::NodeType>& types_;
    std::size_t combination_;
    Graph graph_;
    /// For each node.
    std::vector<ValueId> values_;
};

}  // namespace

Graph translate(const Interface& interface, std::size_t combination) {
    return Translator(interface, combination).take();
}

}  // namespace foothill::fuse
