package extract

// texSpacing holds the commands that only space out or restyle what follows, and so part no words.
var texSpacing = func() map[string]bool {
	set := setOf(`, ; : ! quad qquad enspace thinspace space text textrm textit textbf textsf texttt textnormal mbox hbox
		mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak mathscr mathnormal boldsymbol bm pmb operatorname rm it bf sf tt cal
		displaystyle textstyle scriptstyle scriptscriptstyle tiny small normalsize large Large LARGE huge Huge`)
	set[" "] = true
	return set
}()

// texCommands holds the other commands and environments of LaTeX and AMS mathematics. Any other counts as a word.
var texCommands = setOf(`
	alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi omicron pi varpi rho varrho
	sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega digamma
	aleph beth hbar hslash ell wp Re Im imath jmath partial nabla infty emptyset varnothing prime degree angle measuredangle triangle
	square Box blacksquare diamond Diamond top bot dagger ddagger forall exists nexists neg lnot complement backslash checkmark
	frac dfrac tfrac cfrac over atop choose binom dbinom tbinom sqrt sum prod coprod int iint iiint oint oiint limits nolimits
	bigcup bigcap bigvee bigwedge bigoplus bigotimes bigodot bigsqcup biguplus
	pm mp times div cdot ast star circ bullet oplus ominus otimes oslash odot cap cup sqcap sqcup uplus vee wedge land lor setminus
	smallsetminus wr ltimes rtimes boxtimes boxplus amalg bmod pmod mod
	le leq leqslant ge geq geqslant ne neq lt gt ll gg nless ngtr nleq ngeq lesssim gtrsim equiv sim simeq nsim approx cong ncong asymp
	doteq propto triangleq coloneqq prec preceq succ succeq subset subseteq subsetneq nsubseteq supset supseteq supsetneq sqsubseteq
	in notin ni mid nmid parallel nparallel perp vdash dashv vDash models not therefore because triangleleft triangleright
	to gets mapsto longmapsto leftarrow rightarrow leftrightarrow Leftarrow Rightarrow Leftrightarrow longleftarrow longrightarrow
	longleftrightarrow Longleftarrow Longrightarrow Longleftrightarrow uparrow downarrow Uparrow Downarrow updownarrow nearrow searrow
	hookrightarrow twoheadrightarrow rightleftharpoons xrightarrow xleftarrow implies impliedby iff leadsto nrightarrow
	left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr langle rangle lceil rceil lfloor rfloor
	lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert rVert bra ket braket
	dots ldots cdots vdots ddots dotsb dotsc dotsm dotsi dotso cdotp ldotp colon
	hat widehat check tilde widetilde acute grave dot ddot breve bar vec mathring overline underline overbrace underbrace
	overrightarrow overleftarrow overset underset stackrel substack boxed cancel
	sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln lg exp lim liminf limsup max min sup inf arg det dim deg
	gcd hom ker Pr
	mathop mathbin mathrel mathord mathopen mathclose phantom vphantom hphantom smash hspace kern mkern color textcolor tag notag
	nonumber hline cr ce LaTeX TeX mathpunct mathinner mathstrut mathclap mathllap mathrlap
	intercal eqqcolon coloneq lessapprox gtrapprox lll ggg succsim precsim nsubset nsupset sqsubset sqsupset sqsupseteq Vdash nvdash
	nLeftarrow nRightarrow nleftarrow nleftrightarrow nLeftrightarrow hookleftarrow rightharpoonup leftrightarrows rightleftarrows
	nwarrow swarrow rightsquigarrow llbracket rrbracket Biggm biggm Bigm bigm widecheck dddot overleftrightarrow bcancel xcancel
	varGamma varDelta varTheta varLambda varPi varSigma varPhi varPsi varOmega bigstar bigcirc bigtriangleup bigtriangledown
	matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix array cases dcases align aligned alignat alignedat gather gathered
	equation eqnarray split multline`)
