//===- Document.cpp - A YAML document as a tree ---------------------------===//

#include "cudaclang/Harness/Document.h"
#include "Failure.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace cudaclang::harness;

Node Node::scalar(StringRef Text, StringRef Place) {
  Node Result;
  Result.Text = Text;
  Result.Place = Place;
  return Result;
}

const Node *Node::find(StringRef Name) const {
  auto It = find_if(Items, [&](const Node &Item) { return Item.Key == Name; });
  return Kind == Map && It != Items.end() ? &*It : nullptr;
}

void Node::set(StringRef Name, Node Value) {
  Kind = Map;
  Value.Key = Name;
  if (const Node *Old = find(Name))
    Items[Old - Items.data()] = std::move(Value);
  else
    Items.push_back(std::move(Value));
}

Error Node::error(const Twine &Message) const {
  return createStringError(Place + ": " + Message);
}

Error Node::checkKeys(ArrayRef<StringRef> Known) const {
  if (Kind != Map)
    return error("expected a map; its keys may be " + join(Known, ", "));
  for (const Node &Item : Items)
    if (!is_contained(Known, Item.Key))
      return Item.error("unknown key '" + Item.Key + "'; the keys here are " +
                        join(Known, ", "));
  return Error::success();
}

Error Node::read(StringRef Name, std::string &Result) const {
  if (const Node *Value = find(Name)) {
    if (Value->Kind != Scalar || Value->Text.empty())
      return Value->error("'" + Name + "' takes one value");
    Result = Value->Text;
  }
  return Error::success();
}

Error Node::read(StringRef Name, uint64_t &Result) const {
  const Node *Value = find(Name);
  if (Value && !to_integer(Value->Text, Result, 10))
    return Value->error("'" + Name + "' takes a whole number");
  return Error::success();
}

Error Node::read(StringRef Name, double &Result) const {
  const Node *Value = find(Name);
  if (Value &&
      (Value->Text.empty() || !to_float(Value->Text, Result) || !(Result >= 0)))
    return Value->error("'" + Name + "' takes a number that is not negative");
  return Error::success();
}

Error Node::read(StringRef Name, bool &Result) const {
  if (const Node *Value = find(Name)) {
    std::optional<bool> Truth = yaml::parseBool(Value->Text);
    if (!Truth)
      return Value->error("'" + Name + "' takes true or false");
    Result = *Truth;
  }
  return Error::success();
}

Error Node::read(StringRef Name, SmallVectorImpl<uint64_t> &Result) const {
  if (const Node *Value = find(Name)) {
    Result.clear();
    for (const Node &Item : Value->asList())
      if (!to_integer(Item.Text, Result.emplace_back(), 10))
        return Item.error("'" + Name + "' takes whole numbers");
  }
  return Error::success();
}

namespace {

/// Copies LLVM's lazy tree, stopping at the first problem.
class TreeBuilder {
public:
  TreeBuilder(StringRef Text, StringRef Name)
      : Name(Name), Input(MemoryBufferRef(Text, Name), Sources) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Diagnostic, void *Self) {
          static_cast<TreeBuilder *>(Self)->fail(Diagnostic.getLoc(),
                                                 Diagnostic.getMessage());
        },
        this);
  }

  Expected<Node> build() {
    Node Root;
    yaml::document_iterator Document = Input.begin();
    if (Document != Input.end() && copy(Document->getRoot(), Root, 0) &&
        ++Document != Input.end())
      fail({}, "there is more than one YAML document");
    if (!Problem.empty())
      return failure("{0}", Problem);
    return Root;
  }

private:
  std::string place(SMLoc Location) const {
    if (!Sources.FindBufferContainingLoc(Location))
      return Name.str();
    auto [Line, Column] = Sources.getLineAndColumn(Location);
    return formatv("{0}:{1}:{2}", Name, Line, Column);
  }

  bool fail(SMLoc Location, const Twine &Message) {
    if (Problem.empty())
      Problem = (place(Location) + ": " + Message).str();
    return false;
  }

  /// Charges \p Tree, which an alias or anchor is about to copy, to the limits.
  bool charge(const Node &Tree, unsigned Depth, SMLoc Location) {
    Nodes += 1 + Tree.Text.size() / 64;
    if (Depth > MaxDocumentDepth)
      return fail(Location, "values are nested more than " +
                                Twine(MaxDocumentDepth) + " deep");
    if (Nodes > MaxDocumentNodes)
      return fail(Location,
                  "there are more than " + Twine(MaxDocumentNodes) + " values");
    return all_of(Tree.Items, [&](const Node &Item) {
      return charge(Item, Depth + 1, Location);
    });
  }

  bool copyMap(yaml::MappingNode &From, Node &To, unsigned Depth) {
    To.Kind = Node::Map;
    StringSet<> Seen;
    for (yaml::KeyValueNode &Pair : From) {
      Node Key;
      if (!copy(Pair.getKey(), Key, Depth + 1))
        return false;
      SMLoc Location = Pair.getKey()->getSourceRange().Start;
      if (Key.Text.empty())
        return fail(Location, "a key must be a name");
      if (!Seen.insert(Key.Text).second)
        return fail(Location, "the key '" + Key.Text + "' is given twice");
      if (!copy(Pair.getValue(), To.Items.emplace_back(), Depth + 1))
        return false;
      To.Items.back().Key = Key.Text;
      To.Items.back().Place = Key.Place;
    }
    return true;
  }

  bool copy(yaml::Node *From, Node &To, unsigned Depth) {
    if (!From || !Problem.empty())
      return fail({}, "this is not YAML");
    SMLoc Location = From->getSourceRange().Start;
    if (!charge(To, Depth, Location))
      return false;

    if (auto *Scalar = dyn_cast<yaml::ScalarNode>(From)) {
      SmallString<32> Storage;
      To.Text = Scalar->getValue(Storage);
    } else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(From)) {
      To.Text = Block->getValue();
    } else if (auto *Sequence = dyn_cast<yaml::SequenceNode>(From)) {
      To.Kind = Node::List;
      for (yaml::Node &Item : *Sequence)
        if (!copy(&Item, To.Items.emplace_back(), Depth + 1))
          return false;
    } else if (auto *Mapping = dyn_cast<yaml::MappingNode>(From)) {
      if (!copyMap(*Mapping, To, Depth))
        return false;
    } else if (auto *Alias = dyn_cast<yaml::AliasNode>(From)) {
      auto Anchor = Anchors.find(Alias->getName());
      if (Anchor == Anchors.end())
        return fail(Location, "no anchor is named '" + Alias->getName() + "'");
      if (!charge(Anchor->second, Depth, Location))
        return false;
      To = Anchor->second;
    }
    To.Place = place(Location);
    if (!From->getAnchor().empty() && charge(To, Depth, Location))
      Anchors[From->getAnchor()] = To;
    return Problem.empty();
  }

  StringRef Name;
  SourceMgr Sources;
  yaml::Stream Input;
  StringMap<Node> Anchors;
  size_t Nodes = 0;
  std::string Problem;
};

} // namespace

Expected<Node> cudaclang::harness::parseDocument(StringRef Text,
                                                 StringRef Name) {
  if (Text.size() > MaxDocumentBytes)
    return failure("{0}: a launch file may be at most {1} MiB long", Name,
                   MaxDocumentBytes >> 20);
  // YAML is UTF-8, but comments come in whatever the editor wrote.
  std::string Unicode = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  return TreeBuilder(Unicode, Name).build();
}
