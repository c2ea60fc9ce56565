//===- Preamble.cpp - The directives that a file starts with --------------===//

#include "Preamble.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace cudaclang;

namespace {

struct Directive {
  StringRef Name;
  /// What follows the name.
  StringRef Operands;
  /// Its whole lines, with the last line break.
  StringRef Text;
};

/// Reads directives until anything else comes.
class DirectiveReader {
public:
  DirectiveReader(StringRef Source, const LangOptions &Language)
      : Source(Source), Tokens(SourceLocation::getFromRawEncoding(1), Language,
                               Source.begin(), Source.begin(), Source.end()) {}

  std::optional<Directive> next();

private:
  StringRef Source;
  Lexer Tokens;
};

} // namespace

std::optional<Directive> DirectiveReader::next() {
  Token Next;
  Tokens.LexFromRawLexer(Next);
  if (Next.isNot(tok::hash))
    return std::nullopt;
  // The indentation is kept for the sake of columns in diagnostics.
  const char *Begin =
      StringRef(Source.begin(),
                Tokens.getCurrentBufferOffset() - Next.getLength())
          .rtrim(" \t")
          .end();

  Tokens.setParsingPreprocessorDirective(true);
  Tokens.LexFromRawLexer(Next);
  if (Next.isNot(tok::raw_identifier))
    return std::nullopt;
  StringRef Name = Next.getRawIdentifier();
  if (Name == "include")
    Tokens.LexIncludeFilename(Next);
  while (!Next.isOneOf(tok::eod, tok::eof))
    Tokens.LexFromRawLexer(Next);
  const char *End = Tokens.getBufferLocation();
  if (End[-1] != '\n')
    return std::nullopt;
  return Directive{Name, StringRef(Name.end(), End - Name.end()).trim(),
                   StringRef(Begin, End - Begin)};
}

/// Whether a preamble can hold this directive under \p Depth conditions, where
/// a pragma or an error is mostly meant for another compiler.
static bool mayPrecede(StringRef Name, unsigned Depth) {
  return Name == "define" || Name == "undef" ||
         (Depth && (Name.starts_with("el") || Name == "pragma" ||
                    Name == "error" || Name == "warning"));
}

std::vector<Preamble> cudaclang::findPreambles(
    StringRef Source, const LangOptions &Language,
    llvm::function_ref<bool(StringRef, bool)> IsUserHeader) {
  std::vector<Preamble> Complete;
  // The directives since the last point at which a preamble could end.
  std::vector<Directive> Pending;
  bool Includes = false, IncludesUserHeader = false;
  unsigned Depth = 0, Line = 1;
  const char *Counted = Source.begin();

  auto Commit = [&] {
    if (Complete.empty() ||
        (IncludesUserHeader && !Complete.back().HasUserHeaders))
      Complete.emplace_back().HasUserHeaders = IncludesUserHeader;
    Preamble &Last = Complete.back();
    for (const Directive &Item : Pending) {
      Line += std::count(Counted, Item.Text.begin(), '\n');
      Counted = Item.Text.begin();
      Last.Origins.push_back({unsigned(Last.Text.size()), Line});
      Last.Text += Item.Text;
      Last.End = Item.Text.end() - Source.begin();
      // A condition may hold __has_include("..."), even through a macro.
      Last.UsesFolder |=
          Item.Name == "if" || Item.Name == "elif" ||
          (Item.Name == "include" && !Item.Operands.starts_with('<'));
    }
    Pending.clear();
    Includes = false;
  };

  DirectiveReader Reader(Source, Language);
  while (std::optional<Directive> Item = Reader.next()) {
    if (Item->Name == "include") {
      StringRef Header = Item->Operands.substr(1).take_until(
          [](char C) { return C == '"' || C == '>'; });
      Includes = true;
      IncludesUserHeader |=
          IsUserHeader(Header, Item->Operands.starts_with('"'));
    } else if (Item->Name.starts_with("if")) {
      ++Depth;
    } else if (Item->Name == "endif" && Depth) {
      --Depth;
    } else if (!mayPrecede(Item->Name, Depth)) {
      break;
    }
    Pending.push_back(*Item);
    if (Includes && !Depth)
      Commit();
  }
  return Complete;
}

unsigned Preamble::sourceLine(unsigned TextLine) const {
  for (auto [Offset, Line] : llvm::reverse(Origins))
    if (unsigned First = StringRef(Text).take_front(Offset).count('\n') + 1;
        First <= TextLine)
      return Line + (TextLine - First);
  return TextLine;
}
